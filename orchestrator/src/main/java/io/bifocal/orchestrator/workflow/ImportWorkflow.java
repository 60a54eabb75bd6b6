package io.bifocal.orchestrator.workflow;

@WorkflowInterface
public interface ImportWorkflow {
    @WorkflowMethod(name = "DatasetImport")
    void run(String importId);
}
