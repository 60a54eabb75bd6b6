package io.bifocal.workers.stage;

import io.bifocal.data.Samples;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.experiment.Checkpoints;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Outputs;
import io.bifocal.runtime.training.BestEpoch;
import io.bifocal.runtime.training.Checkpoint;
import io.bifocal.runtime.training.DivergedException;
import io.bifocal.runtime.training.Trainer;
import io.bifocal.workers.activity.Pulse;
import io.bifocal.workers.activity.WorkerProperties;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** The train stage. It goes on from the newest sound checkpoint, and writes one whenever it has to stop. */
@Component
class Training {
    private static final Logger LOG = LoggerFactory.getLogger(Training.class);

    /** Keeps checkpoints below a tenth of the time where they are slow to write. */
    private static final int WRITES_PER_INTERVAL = 10;

    private final Inputs inputs;
    private final FirstWeights firstWeights;
    private final Checkpoints checkpoints;
    private final Curves curves;
    private final Outputs outputs;
    private final ArtifactStore store;
    private final Host host;
    private final Duration interval;

    Training(
            Inputs inputs,
            FirstWeights firstWeights,
            Checkpoints checkpoints,
            Curves curves,
            Outputs outputs,
            ArtifactStore store,
            Host host,
            WorkerProperties properties) {
        this.inputs = inputs;
        this.firstWeights = firstWeights;
        this.checkpoints = checkpoints;
        this.curves = curves;
        this.outputs = outputs;
        this.store = store;
        this.host = host;
        this.interval = properties.worker().checkpoint();
    }

    void run(StageRun run) {
        String id = run.experiment().id();
        Samples samples = inputs.samples(inputs.records(run.experiment().trainingData()));
        List<DataUse> heldOut = run.experiment().dataFor(DataUse.Role.VALIDATE);
        Samples validation = heldOut.isEmpty() ? null : inputs.samples(inputs.records(heldOut));
        try (var trainer = new Trainer(
                run.spec().model(), run.spec().training(), samples, validation, host.device(), start(run))) {
            LOG.info("Training from step {} of {}", trainer.step(), trainer.steps());
            curves.rewind(run.attempt(), trainer.step());
            train(trainer, run);
            Artifact weights = store.write(trainer.weights()::write);
            BestEpoch best = trainer.best();
            // A run that stopped early has no more steps to take.
            run.pulse().note(trainer.step(), trainer.step());
            run.succeed(() -> outputs.saveWeights(run.attempt(), weights, best == null ? null : best.epoch()));
        }
        checkpoints.removeAll(id);
    }

    private Checkpoint start(StageRun run) {
        return checkpoints
                .newestSound(run.experiment().id())
                .map(saved -> Checkpoint.read(store.path(saved.sha256())))
                .orElseGet(() -> firstWeights.start(run));
    }

    private void train(Trainer trainer, StageRun run) {
        Pulse pulse = run.pulse();
        var points = new CurveBuffer(curves, run.attempt());
        pulse.reportTo((done, total) -> {
            points.flush();
            run.attempt().progress(done, total);
        });
        pulse.reached(trainer.step(), trainer.steps());
        long due = System.nanoTime() + interval.toNanos();
        while (!trainer.finished()) {
            try {
                points.add(trainer.advance());
            } catch (DivergedException e) {
                // The last steps are the ones that show what went wrong.
                pulse.report();
                throw e;
            }
            pulse.note(trainer.step(), trainer.steps());
            long now = System.nanoTime();
            if (!trainer.finished() && (pulse.stopping() || now - due >= 0)) {
                pulse.report();
                checkpoints.save(run.attempt(), trainer.step(), trainer.checkpoint()::write);
                pulse.throwIfStopping();
                due = now + Math.max(interval.toNanos(), WRITES_PER_INTERVAL * (System.nanoTime() - now));
            }
        }
    }
}
