package io.bifocal.orchestrator.workflow;

import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.function.Consumer;

/** How workflows call activities. */
final class Calls {
    /**
     * Retries for as long as it takes. The registry, which sees what each attempt kept, ends those that get nowhere.
     */
    static final int UNLIMITED = 0;

    /** Workers beat every few seconds from a thread of their own, so this much silence means a lost worker. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(30);

    /** Temporal demands a limit. Reaching it costs only a retry from the last checkpoint. */
    private static final Duration LONG_ATTEMPT = Duration.ofDays(30);

    /** One transaction, which may have to wait out a frozen worker's lock. */
    private static final Duration SHORT_ATTEMPT = Duration.ofSeconds(30);

    /** Work goes on this soon after an outage, however long that was. */
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(10);

    private Calls() {}

    /** Sets no limit on the wait for a worker: a queue may rightly be days long. */
    static ActivityOptions.Builder heartbeating(String taskQueue, int attempts) {
        return ActivityOptions.newBuilder()
                .setTaskQueue(taskQueue)
                .setStartToCloseTimeout(LONG_ATTEMPT)
                .setHeartbeatTimeout(HEARTBEAT)
                .setCancellationType(ActivityCancellationType.WAIT_CANCELLATION_COMPLETED)
                .setRetryOptions(retries(attempts));
    }

    /** Records an ending, even in a workflow that has been cancelled. */
    static void end(Consumer<EndingActivities> ending) {
        var endings = Workflow.newActivityStub(
                EndingActivities.class,
                ActivityOptions.newBuilder()
                        .setStartToCloseTimeout(SHORT_ATTEMPT)
                        .setRetryOptions(retries(UNLIMITED))
                        .build());
        Workflow.newDetachedCancellationScope(() -> ending.accept(endings)).run();
    }

    /** What to tell the user. */
    static String explain(ActivityFailure failure) {
        return switch (failure.getCause()) {
            case ApplicationFailure cause -> cause.getOriginalMessage();
            case CanceledFailure _ -> "Its workflow was cancelled.";
            case null, default -> "The worker stopped answering.";
        };
    }

    private static RetryOptions retries(int attempts) {
        return RetryOptions.newBuilder()
                .setMaximumAttempts(attempts)
                .setMaximumInterval(LONGEST_BACKOFF)
                .build();
    }
}
