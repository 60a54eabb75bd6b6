package io.bifocal.workers.stage;

import io.bifocal.orchestrator.spec.ExperimentSpec;
import io.bifocal.registry.experiment.Attempt;
import io.bifocal.registry.experiment.Attempts;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Experiments;
import io.bifocal.registry.experiment.StageName;
import io.bifocal.workers.activity.Failures;
import io.bifocal.workers.activity.Pulse;
import io.bifocal.workers.activity.Pulses;
import io.bifocal.workers.activity.StoppingException;
import io.temporal.client.ActivityCompletionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Runs a stage as one attempt, and records how that ended. */
@Component
class StageRunner {
    private static final Logger LOG = LoggerFactory.getLogger(StageRunner.class);

    private final Attempts attempts;
    private final Experiments experiments;
    private final Pulses pulses;
    private final Host host;

    StageRunner(Attempts attempts, Experiments experiments, Pulses pulses, Host host) {
        this.attempts = attempts;
        this.experiments = experiments;
        this.pulses = pulses;
        this.host = host;
    }

    /** @param work ends by calling {@link StageRun#succeed} */
    void run(String experimentId, StageName stage, Consumer<StageRun> work) {
        try (Pulse pulse = pulses.start()) {
            pulse.throwIfStopping();
            attempts.begin(experimentId, stage, host.identity()).ifPresent(attempt -> {
                LOG.info("Beginning {}", stage);
                attempt(attempt, pulse, work);
                LOG.info("Finished {}", stage);
            });
        } catch (ActivityCompletionException cancelled) {
            throw cancelled;
        } catch (RuntimeException | Error failure) {
            throw Failures.classify(failure);
        }
    }

    private void attempt(Attempt attempt, Pulse pulse, Consumer<StageRun> work) {
        try {
            pulse.reportTo(attempt::progress);
            Experiment experiment = experiments.find(attempt.experimentId()).orElseThrow();
            work.accept(new StageRun(experiment, ExperimentSpec.of(experiment), attempt, pulse));
        } catch (RuntimeException | Error failure) {
            recordEnd(attempt, failure);
            throw failure;
        }
    }

    private static void recordEnd(Attempt attempt, Throwable failure) {
        try {
            switch (failure) {
                case StoppingException stop -> attempt.release(String.valueOf(stop.getMessage()));
                case ActivityCompletionException _ ->
                    attempt.release("Temporal cancelled this attempt or lost touch with it.");
                default -> attempt.fail(Failures.classify(failure).getOriginalMessage());
            }
        } catch (RuntimeException unrecorded) {
            // The attempt is superseded or Postgres is down. The next attempt closes its record.
            failure.addSuppressed(unrecorded);
        }
    }
}
