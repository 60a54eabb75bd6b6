package io.bifocal.orchestrator.workflow;

/** Temporal's task queues. Running workflows hold these names, so they never change. */
public final class TaskQueues {
    /** Workflow tasks and short activities. Every worker polls it. */
    public static final String CONTROL = "control";
    /** Dataset imports, which may be long but need no device. Every worker polls it. */
    public static final String IMPORTS = "imports";

    private TaskQueues() {}

    public static String ofPool(String pool) {
        return "pool-" + pool;
    }
}
