package io.bifocal.workers.stage;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.BadInputException;
import io.bifocal.orchestrator.DataRoots;
import io.bifocal.orchestrator.spec.WeightSource;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.experiment.Experiments;
import io.bifocal.registry.experiment.InitialWeights;
import io.bifocal.registry.experiment.Outputs;
import io.bifocal.registry.weights.WeightFiles;
import io.bifocal.runtime.training.Checkpoint;
import io.bifocal.runtime.weights.WeightImport;
import io.bifocal.workers.activity.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The weights that a training starts from. The prepare stage pins them to a digest and tries them on the model. */
@Component
class FirstWeights {
    private final WeightFiles files;
    private final HubClient hub;
    private final DataRoots roots;
    private final Experiments experiments;
    private final Inputs inputs;
    private final Outputs outputs;
    private final ArtifactStore store;
    private final Parentage parentage;

    FirstWeights(
            WeightFiles files,
            HubClient hub,
            DataRoots roots,
            Experiments experiments,
            Inputs inputs,
            Outputs outputs,
            ArtifactStore store,
            Parentage parentage) {
        this.files = files;
        this.hub = hub;
        this.roots = roots;
        this.experiments = experiments;
        this.inputs = inputs;
        this.outputs = outputs;
        this.store = store;
        this.parentage = parentage;
    }

    static void requireWithinLimit(long bytes, Object source) {
        if (bytes > WeightFiles.MAX_BYTES) {
            throw new BadInputException(
                    "weights: %s is larger than the limit of %d GB.".formatted(source, WeightFiles.MAX_BYTES >> 30));
        }
    }

    void prepare(StageRun run) {
        InitialWeights stated = run.experiment().initialWeights();
        if (stated == null || stated.sha256() != null) {
            return;
        }
        WeightSource source = run.spec().weights();
        Artifact file = switch (source) {
            case WeightSource.File(Path path) -> copy(path);
            case WeightSource.HuggingFace named ->
                stored(source)
                        .orElseGet(
                                () -> store.write(draft -> hub.download(named, draft, run.pulse()::throwIfStopping)));
            case WeightSource.Registered _ ->
                inputs.weightsFile(
                        experiments.find(requireNonNull(stated.parentId())).orElseThrow());
            default ->
                stored(source)
                        .orElseThrow(() -> new BadInputException(
                                "weights: the stored copy of " + source + " is missing or damaged. Upload it again."));
        };
        WeightImport fitted = fit(file.sha256(), run);
        // Only now, so that an error page that was served in a file's place is not kept under its name.
        if (source instanceof WeightSource.HuggingFace) {
            files.remember(source.toString(), file);
        }
        if (stated.parentId() == null) {
            files.add(file);
            parentage.trace(run, file);
        }
        outputs.saveInitialWeights(
                run.attempt(),
                file,
                new InitialWeights.Report(fitted.loaded(), fitted.skipped(), fitted.initialised()));
    }

    Checkpoint start(StageRun run) {
        InitialWeights stated = run.experiment().initialWeights();
        return stated == null
                ? Checkpoint.fromScratch()
                : Checkpoint.startingFrom(
                        fit(requireNonNull(stated.sha256()), run).weights());
    }

    private WeightImport fit(String sha256, StageRun run) {
        try {
            return WeightImport.of(store.path(sha256), run.spec().model());
        } catch (BadInputException e) {
            throw Failures.permanent("weights: " + run.spec().weights() + " cannot be used. " + e.getMessage());
        }
    }

    private Optional<Artifact> stored(WeightSource source) {
        return files.find(source.toString()).filter(store::isSound);
    }

    private Artifact copy(Path path) {
        Path file = roots.confine(path);
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new BadInputException("weights: the worker finds no file that it can read at " + path + ".");
        }
        try {
            requireWithinLimit(Files.size(file), path);
            return store.copy(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
