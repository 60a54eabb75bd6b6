package io.bifocal.workers.stage;

import io.bifocal.data.Samples;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.experiment.Checkpoints;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Outputs;
import io.bifocal.runtime.torch.GpuMemoryException;
import io.bifocal.runtime.training.BestEpoch;
import io.bifocal.runtime.training.Checkpoint;
import io.bifocal.runtime.training.DivergedException;
import io.bifocal.runtime.training.Trainer;
import io.bifocal.workers.activity.Failures;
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
        Samples samples =
                inputs.samples(inputs.records(run.experiment(), run.experiment().trainingData()));
        List<DataUse> heldOut = run.experiment().dataFor(DataUse.Role.VALIDATE);
        Samples validation = heldOut.isEmpty() ? null : inputs.samples(inputs.records(run.experiment(), heldOut));
        Checkpoint from = start(run);
        while (true) {
            try (var trainer =
                    new Trainer(run.spec().model(), run.spec().training(), samples, validation, host.device(), from)) {
                try {
                    noteMicroBatch(trainer, run);
                    train(trainer, run);
                    keepWeights(trainer, run);
                    break;
                } catch (GpuMemoryException full) {
                    from = withHalfTheMicroBatch(trainer, run, full);
                }
            }
        }
        checkpoints.removeAll(run.experiment().id());
    }

    private Checkpoint start(StageRun run) {
        return checkpoints
                .newestSound(run.experiment().id())
                .map(saved -> Checkpoint.read(store.path(saved.sha256())))
                .orElseGet(() -> firstWeights.start(run));
    }

    private void noteMicroBatch(Trainer trainer, StageRun run) {
        int batchSize = run.spec().training().batchSize();
        if (trainer.microBatch() < batchSize) {
            outputs.addNote(
                    run.attempt(),
                    "Batches of %d went through the network in parts of at most %d. Batch norms see one part at a time."
                            .formatted(batchSize, trainer.microBatch()));
        }
    }

    /** The last checkpoint, since a step that ran out of memory may have left the trainer half updated. */
    private Checkpoint withHalfTheMicroBatch(Trainer trainer, StageRun run, GpuMemoryException full) {
        LOG.warn("Out of memory with a micro-batch of {}", trainer.microBatch(), full);
        // No point may still be waiting when the curves are rewound.
        run.pulse().report();
        if (trainer.microBatch() == 1) {
            throw Failures.permanent(host.device()
                    + " ran out of memory with one image at a time. Lower training.imageSize, use a smaller preset,"
                    + " or stop the other programs that use it.");
        }
        Checkpoint last = start(run);
        int half = trainer.microBatch() / 2;
        outputs.addNote(
                run.attempt(),
                "%s ran out of memory, so training went back to step %d and lowered its micro-batch from %d to %d."
                        .formatted(host.device(), last.step(), trainer.microBatch(), half));
        return new Checkpoint(last.step(), half, last.arrays(), last.best());
    }

    private void keepWeights(Trainer trainer, StageRun run) {
        Artifact weights = store.write(trainer.weights()::write);
        BestEpoch best = trainer.best();
        // A run that stopped early has no more steps to take.
        run.pulse().note(trainer.step(), trainer.step());
        run.succeed(() -> outputs.saveWeights(run.attempt(), weights, best == null ? null : best.epoch()));
    }

    private void train(Trainer trainer, StageRun run) {
        LOG.info("Training from step {} of {}", trainer.step(), trainer.steps());
        curves.rewind(run.attempt(), trainer.step());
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
