package io.bifocal.orchestrator.workflow;

@WorkflowInterface
public interface ExperimentWorkflow {
    @WorkflowMethod(name = "Experiment")
    void run(ExperimentPlan plan);
}
