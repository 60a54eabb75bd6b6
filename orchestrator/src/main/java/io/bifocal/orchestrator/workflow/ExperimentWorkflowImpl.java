package io.bifocal.orchestrator.workflow;

import static java.util.Objects.requireNonNull;

import io.bifocal.registry.Status;
import io.bifocal.registry.experiment.StageName;
import io.temporal.common.Priority;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.Locale;
import java.util.function.BiConsumer;

/**
 * Takes an experiment through its stages. Running experiments replay this code after an upgrade: guard any change to
 * the order of its calls with {@link Workflow#getVersion}.
 */
public class ExperimentWorkflowImpl implements ExperimentWorkflow {
    // Priorities: the lower goes first, so that a long queue cannot starve a run that has begun.
    private static final int LATER_STAGE = 1;
    private static final int RESUMED_TRAINING = 2;
    private static final int NEW_TRAINING = 3;

    @Override
    public void run(ExperimentPlan plan) {
        String id = plan.experimentId();
        try {
            runStages(plan);
        } catch (ActivityFailure | CanceledFailure failure) {
            if (failure instanceof ActivityFailure failed
                    && !CancellationScope.current().isCancelRequested()) {
                var stage = StageName.valueOf(failed.getActivityType().toUpperCase(Locale.ROOT));
                Calls.end(endings -> endings.endExperiment(id, Status.FAILED, stage, Calls.explain(failed)));
            } else {
                Calls.end(endings -> endings.endExperiment(id, Status.CANCELLED, null, null));
            }
            throw failure;
        }
        Calls.end(endings -> endings.endExperiment(id, Status.SUCCEEDED, null, null));
    }

    private static void runStages(ExperimentPlan plan) {
        String id = plan.experimentId();
        StageActivities anyWorker = stages(TaskQueues.CONTROL, LATER_STAGE, Calls.UNLIMITED);
        anyWorker.prepare(id);
        train(id, TaskQueues.ofPool(requireNonNull(plan.pools().get(StageName.TRAIN.toString()))));
        start(plan, StageName.EVALUATE, StageActivities::evaluate).get();
        Promise.allOf(
                        start(plan, StageName.ROBUSTNESS, StageActivities::robustness),
                        start(plan, StageName.EXPORT, StageActivities::export))
                .get();
        anyWorker.register(id);
    }

    /** Temporal's own retries keep the first attempt's priority, so the second attempt is scheduled from here. */
    private static void train(String id, String queue) {
        try {
            stages(queue, NEW_TRAINING, 1).train(id);
        } catch (ActivityFailure failure) {
            if (failure.getCause() instanceof CanceledFailure
                    || (failure.getCause() instanceof ApplicationFailure cause && cause.isNonRetryable())) {
                throw failure;
            }
            stages(queue, RESUMED_TRAINING, Calls.UNLIMITED).train(id);
        }
    }

    private static Promise<Void> start(ExperimentPlan plan, StageName stage, BiConsumer<StageActivities, String> call) {
        String pool = plan.pools().get(stage.toString());
        return Async.procedure(() -> {
            if (pool != null) {
                call.accept(stages(TaskQueues.ofPool(pool), LATER_STAGE, Calls.UNLIMITED), plan.experimentId());
            }
        });
    }

    private static StageActivities stages(String queue, int priority, int attempts) {
        return Workflow.newActivityStub(
                StageActivities.class,
                Calls.heartbeating(queue, attempts)
                        .setPriority(
                                Priority.newBuilder().setPriorityKey(priority).build())
                        .build());
    }
}
