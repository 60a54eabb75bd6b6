package io.bifocal.orchestrator.workflow;

import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Workflow;

/** Makes a dataset version of a folder. */
public class ImportWorkflowImpl implements ImportWorkflow {
    /** With their back-off these span about a minute, which outlasts a restart of Postgres or of the worker. */
    private static final int ATTEMPTS = 10;

    @Override
    public void run(String importId) {
        try {
            Workflow.newActivityStub(
                            ImportActivities.class,
                            Calls.heartbeating(TaskQueues.IMPORTS, ATTEMPTS).build())
                    .importDataset(importId);
        } catch (ActivityFailure failure) {
            Calls.end(endings -> endings.failImport(importId, Calls.explain(failure)));
            throw failure;
        }
    }
}
