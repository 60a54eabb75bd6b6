package io.bifocal.orchestrator.workflow;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

@WorkflowInterface
public interface ImportWorkflow {
    @WorkflowMethod(name = "DatasetImport")
    void run(String importId);
}
