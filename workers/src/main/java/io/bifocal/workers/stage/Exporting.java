package io.bifocal.workers.stage;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.Samples;
import io.bifocal.data.dataset.SampleRecord;
import io.bifocal.data.image.Calibration;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Export;
import io.bifocal.registry.experiment.Outputs;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.ExportCheck;
import io.bifocal.runtime.Weights;
import io.bifocal.runtime.onnx.OnnxExport;
import io.bifocal.runtime.onnx.OnnxPredictor;
import io.bifocal.runtime.torch.TorchPredictor;
import io.bifocal.workers.activity.Failures;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** The export stage. A file that does not behave as the trained model does is never stored. */
@Component
class Exporting {
    private static final int PAIRS_COMPARED = 32;

    private final Inputs inputs;
    private final Outputs outputs;
    private final ArtifactStore store;

    Exporting(Inputs inputs, Outputs outputs, ArtifactStore store) {
        this.inputs = inputs;
        this.outputs = outputs;
        this.store = store;
    }

    void run(StageRun run) {
        Samples pairs = pairs(run.experiment());
        run.pulse().reached(0, pairs.size());
        Weights weights = inputs.weights(run.experiment());
        var verdict = new AtomicReference<ExportCheck>();
        Artifact file = store.write(draft -> {
            OnnxExport.write(
                    run.spec().model(), weights, run.spec().training().imageSize(), metadata(run.experiment()), draft);
            verdict.set(check(run, weights, draft, pairs));
        });
        ExportCheck check = requireNonNull(verdict.get());
        var export = new Export(
                file.sha256(),
                file.bytes(),
                check.maxAbsError(),
                check.trainedScore(),
                check.exportedScore(),
                pairs.size());
        run.succeed(() -> outputs.saveExport(run.attempt(), export));
    }

    /** Both run on the CPU, so that a difference is the file's and not a device's rounding. */
    private static ExportCheck check(StageRun run, Weights weights, Path file, Samples pairs) {
        try (var trained = new TorchPredictor(
                        run.spec().model(), weights, run.spec().training().imageSize(), Device.CPU);
                var exported = new OnnxPredictor(file)) {
            ExportCheck check = ExportCheck.run(
                    trained, exported, run.task(), pairs, done -> run.pulse().reached(done, pairs.size()));
            if (!check.passed()) {
                throw Failures.permanent(String.format(
                        Locale.ROOT,
                        "The ONNX file differs from the trained model: outputs by up to %.3g, and %s is %.4f against %.4f."
                                + " The weights and scores are kept. Set export.onnx: false to do without the file.",
                        check.maxAbsError(),
                        run.task().headline(),
                        check.exportedScore(),
                        check.trainedScore()));
            }
            return check;
        }
    }

    /** Spread evenly over the scored data, or over the training data where there is none. */
    private Samples pairs(Experiment experiment) {
        List<SampleRecord> all = inputs.records(
                experiment, experiment.scoredData().isEmpty() ? experiment.trainingData() : experiment.scoredData());
        int count = Math.min(PAIRS_COMPARED, all.size());
        return inputs.samples(IntStream.range(0, count)
                .mapToObj(i -> all.get(i * all.size() / count))
                .toList());
    }

    private Map<String, String> metadata(Experiment experiment) {
        JsonMapper json = JsonMapper.shared();
        SequencedMap<String, Calibration> calibrations = inputs.calibrations(experiment);
        return new TreeMap<>(Map.of(
                "calibration",
                calibrations.firstEntry().getValue().toJson(),
                "calibrations",
                json.writeValueAsString(calibrations),
                "classes",
                json.writeValueAsString(inputs.classes(experiment)),
                "experiment",
                experiment.id(),
                "trainedOn",
                json.writeValueAsString(experiment.trainingData().stream()
                        .map(DataUse::reference)
                        .toList()),
                "weightsSha256",
                requireNonNull(experiment.weightsSha256()),
                "codeVersion",
                requireNonNull(experiment.codeVersion())));
    }
}
