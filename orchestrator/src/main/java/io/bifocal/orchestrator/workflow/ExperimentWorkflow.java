package io.bifocal.orchestrator.workflow;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

@WorkflowInterface
public interface ExperimentWorkflow {
    @WorkflowMethod(name = "Experiment")
    void run(ExperimentPlan plan);
}
