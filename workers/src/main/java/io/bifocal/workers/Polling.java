package io.bifocal.workers;

import io.bifocal.orchestrator.workflow.EndingActivities;
import io.bifocal.orchestrator.workflow.ExperimentWorkflowImpl;
import io.bifocal.orchestrator.workflow.ImportActivities;
import io.bifocal.orchestrator.workflow.ImportWorkflowImpl;
import io.bifocal.orchestrator.workflow.StageActivities;
import io.bifocal.orchestrator.workflow.TaskQueues;
import io.bifocal.workers.activity.Pulses;
import io.bifocal.workers.activity.WorkerProperties;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import io.temporal.client.WorkflowClient;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import io.temporal.worker.tuning.CompositeTuner;
import io.temporal.worker.tuning.FixedSizeSlotSupplier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.retry.RetryPolicy;
import org.springframework.core.retry.RetryTemplate;
import org.springframework.stereotype.Component;

/** Takes work from Temporal for as long as the program runs. */
@Component
class Polling implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Polling.class);

    private static final int SHORT_STAGES = 4;
    private static final int IMPORTS = 2;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final WorkerFactory factory;
    private final WorkerFactory deviceFactory;
    private final Pulses pulses;
    private final WorkerProperties properties;

    Polling(
            WorkflowClient client,
            StageActivities stages,
            ImportActivities imports,
            EndingActivities endings,
            Pulses pulses,
            WorkerProperties properties) {
        this.pulses = pulses;
        this.properties = properties;
        factory = WorkerFactory.newInstance(
                client,
                WorkerFactoryOptions.newBuilder()
                        // After a worker dies, its workflows wait this long before another worker may take them.
                        .setWorkflowHostLocalTaskQueueScheduleToStartTimeout(Duration.ofSeconds(2))
                        .build());

        Worker control = factory.newWorker(
                TaskQueues.CONTROL,
                options()
                        .setMaxConcurrentActivityExecutionSize(SHORT_STAGES)
                        // Beside a training that uses every core, loading classes alone can take the default second.
                        .setDefaultDeadlockDetectionTimeout(
                                Duration.ofSeconds(8).toMillis())
                        .build());
        control.registerWorkflowImplementationTypes(ExperimentWorkflowImpl.class, ImportWorkflowImpl.class);
        control.registerActivitiesImplementations(stages, endings);

        factory.newWorker(
                        TaskQueues.IMPORTS,
                        options().setMaxConcurrentActivityExecutionSize(IMPORTS).build())
                .registerActivitiesImplementations(imports);

        var device = new CompositeTuner(
                new FixedSizeSlotSupplier<>(2),
                new DeviceSlot(),
                new FixedSizeSlotSupplier<>(1),
                new FixedSizeSlotSupplier<>(1));
        deviceFactory = WorkerFactory.newInstance(client);
        deviceFactory
                .newWorker(
                        TaskQueues.ofPool(properties.worker().pool()),
                        options().setWorkerTuner(device).build())
                .registerActivitiesImplementations(stages);
    }

    @Override
    public void start() {
        startPatiently(factory);
        startPatiently(deviceFactory);
        readyFile().ifPresent(file -> {
            try {
                Files.writeString(file, "");
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot create BIFOCAL_READY_FILE, " + file, e);
            }
        });
        LOG.info("Worker ready in pool {}", properties.worker().pool());
    }

    @Override
    public void stop() {
        readyFile().ifPresent(file -> file.toFile().delete());
        Instant deadline = Instant.now().plus(properties.worker().grace());
        pulses.stopAll();
        // Workflows stop last, so that they can put an interrupted training back at the head of its queue.
        for (WorkerFactory next : List.of(deviceFactory, factory)) {
            next.shutdown();
            next.awaitTermination(Math.max(1, Instant.now().until(deadline).toMillis()), TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public boolean isRunning() {
        return factory.isStarted() && !factory.isShutdown();
    }

    /** The SDK gives Temporal seconds to answer, which a server that is starting on a busy machine may miss. */
    private static void startPatiently(WorkerFactory next) {
        var retries = RetryPolicy.builder()
                .predicate(failure -> failure instanceof StatusRuntimeException call
                        && Set.of(Code.DEADLINE_EXCEEDED, Code.UNAVAILABLE)
                                .contains(call.getStatus().getCode()))
                .maxRetries(Long.MAX_VALUE)
                .timeout(PATIENCE)
                .build();
        new RetryTemplate(retries).invoke(() -> next.start());
    }

    private Optional<Path> readyFile() {
        return Optional.ofNullable(properties.ready().file()).map(Path::of);
    }

    private static WorkerOptions.Builder options() {
        return WorkerOptions.newBuilder()
                // Cancellation arrives with a heartbeat, and by default only one in 24 s is sent.
                .setMaxHeartbeatThrottleInterval(Duration.ofSeconds(3))
                // The step in hand and the checkpoint after it may outlast the heartbeat timeout.
                .setAllowActivityHeartbeatDuringShutdown(true);
    }
}
