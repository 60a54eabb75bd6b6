package io.bifocal.runtime.training;

import static io.bifocal.runtime.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Samples;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.models.Model;
import io.bifocal.models.Recipe;
import io.bifocal.models.Settings;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Evaluation;
import io.bifocal.runtime.Weights;
import io.bifocal.runtime.torch.TorchPredictor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrainerTest {
    private static final Model DETECTOR = Model.of(Map.of("name", "ldfe", "size", "nano", "classes", 3));
    private static final Model SEGMENTER = Model.of(Map.of("name", "leaf-mamba", "width", 8, "depths", "1,1,1,1"));

    @TempDir
    Path folder;

    /** Two on the papers' recipes, with accumulation, warm-up, averaging and drop path, and one on Muon. */
    static Stream<Model> models() {
        return Stream.of(DETECTOR, SEGMENTER, Model.of(Map.of("name", "ldfe", "preset", "nano", "classes", 3)));
    }

    @ParameterizedTest
    @MethodSource("models")
    void aResumedRunEndsWithTheVerySameWeights(Model model) {
        var keys = Map.of("epochs", 3, "warmup", Map.of("batches", 6, "epochs", 0), "accumulateTo", 6);
        var reports = new ArrayList<StepReport>();
        try (var undisturbed = trainer(model, keys, Checkpoint.fromScratch())) {
            undisturbed.advance();
            undisturbed.advance();
            undisturbed.checkpoint().write(folder.resolve("checkpoint"));
            reports.addAll(finish(undisturbed));
            undisturbed.weights().write(folder.resolve("undisturbed"));
        }

        try (var resumed = trainer(model, keys, Checkpoint.read(folder.resolve("checkpoint")))) {
            assertThat(finish(resumed)).isNotEmpty().isEqualTo(reports);
            resumed.weights().write(folder.resolve("resumed"));
        }
        assertThat(folder.resolve("resumed")).hasSameBinaryContentAs(folder.resolve("undisturbed"));
    }

    @ParameterizedTest
    @MethodSource("models")
    void theLossFalls(Model model) {
        var keys = Map.of(
                "epochs",
                8,
                "imageSize",
                128,
                "learningRate",
                0.003,
                "accumulateTo",
                0,
                "optimizer",
                Map.of("method", model.preset().equals("nano") ? "muon" : "adamw"),
                "warmup",
                Map.of("batches", 0, "epochs", 0),
                "augmentation",
                Map.of("mosaic", 0, "scale", 0));
        try (var trainer = trainer(model, keys, Checkpoint.fromScratch())) {
            List<StepReport> reports = finish(trainer);

            assertThat(meanLoss(reports.reversed())).isLessThan(0.85 * meanLoss(reports));
        }
    }

    @Test
    void validationKeepsTheBestEpochAndStopsEarlyEvenAcrossAResume() {
        var scenes = new SceneGenerator(SEGMENTER.task(), 64, 1);
        Samples held = scenes.samples("validate", 4);
        Recipe restless = Settings.override(
                SEGMENTER.recipe(), Map.of("imageSize", 64, "epochs", 50, "patience", 2, "learningRate", 0.05), "");
        Function<Checkpoint, Trainer> start =
                from -> new Trainer(SEGMENTER, restless, scenes.samples("train", 8), held, Device.CPU, from);
        var scores = new ArrayList<Double>();
        try (var trainer = start.apply(Checkpoint.fromScratch())) {
            while (!trainer.finished()) {
                trainer.checkpoint().write(folder.resolve("before the last epoch"));
                scores.add(trainer.advance().validation().get("s"));
            }
        }
        double best = Collections.max(scores);
        assertThat(scores).hasSize(scores.indexOf(best) + 3).hasSizeLessThan(50);

        try (var resumed = start.apply(Checkpoint.read(folder.resolve("before the last epoch")))) {
            assertThat(finish(resumed)).hasSize(1);
            try (var kept = new TorchPredictor(SEGMENTER, resumed.weights(), 64, Device.CPU)) {
                assertThat(SEGMENTER.task().summarise(Evaluation.run(kept, SEGMENTER.task(), held, _ -> {})))
                        .containsEntry("s", best);
            }
        }
    }

    /** With no batch norm and no noise, the split must not show. */
    @Test
    void microBatchesAddUpToTheirBatch() {
        Model steady = Model.of(Map.of("name", "leaf-mamba", "width", 8, "depths", "1,1,1,1", "dropPath", 0));
        var results = new ArrayList<float[]>();
        for (int microBatch : List.of(0, 2)) {
            var keys = Map.of(
                    "epochs", 1, "microBatch", microBatch, "learningRate", 0.1, "optimizer", Map.of("method", "sgd"));
            try (var trainer = trainer(steady, keys, Checkpoint.fromScratch())) {
                assertThat(trainer.microBatch()).isEqualTo(microBatch == 0 ? 3 : 2);
                finish(trainer);
                results.add(
                        trainer.weights().arrays().get("decoder.0.head.weight").values());
            }
        }
        assertClose("weights", results.getLast(), results.getFirst(), 1e-5);
    }

    /** Whatever the gradient's size, a matrix moves a fifth of the rate, in the root mean square. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-3, 1e3})
    void muonMovesAMatrixByAFixedAmount(double clipNorm) {
        var keys = Map.of(
                "learningRate",
                0.01,
                "optimizer",
                Map.of("method", "muon", "clipNorm", clipNorm, "weightDecay", 0),
                "accumulateTo",
                0,
                "warmup",
                Map.of("batches", 0, "epochs", 0),
                "ema",
                Map.of("decay", 0));
        try (var trainer = trainer(DETECTOR, keys, Checkpoint.fromScratch())) {
            float[] before = trainer.weights().arrays().get("rgb.1.conv.weight").values();
            trainer.advance();
            float[] after = trainer.weights().arrays().get("rgb.1.conv.weight").values();

            double squares = IntStream.range(0, before.length)
                    .mapToDouble(i -> Math.pow(after[i] - before[i], 2))
                    .sum();
            assertThat(Math.sqrt(squares / before.length)).isBetween(0.0014, 0.0024);
        }
    }

    @Test
    void frozenLayersKeepTheirWeightsAndStatistics() {
        try (var trainer =
                trainer(DETECTOR, Map.of("epochs", 1, "freeze", "rgb, fusion.3"), Checkpoint.fromScratch())) {
            Weights before = trainer.weights();
            finish(trainer);

            Map<String, Boolean> kept = new HashMap<>();
            trainer.weights()
                    .arrays()
                    .forEach((name, value) ->
                            kept.put(name, value.equals(before.arrays().get(name))));
            assertThat(kept).containsEntry("aux.0.conv.weight", false).containsEntry("aux.0.bn.running_mean", false);
            kept.keySet().removeIf(name -> !name.startsWith("rgb.") && !name.startsWith("fusion.3."));
            assertThat(kept).isNotEmpty().doesNotContainValue(false);
        }
    }

    @Test
    void aDivergedLossStopsTheRunAndSaysWhatToTry() {
        var keys = Map.of("epochs", 20, "learningRate", 1000, "optimizer", Map.of("method", "sgd", "sumImages", true));
        try (var trainer = trainer(SEGMENTER, keys, Checkpoint.fromScratch())) {
            assertThatThrownBy(() -> finish(trainer))
                    .isInstanceOf(DivergedException.class)
                    .hasMessageContaining("training.learningRate");
        }
    }

    @Test
    void aTruncatedCheckpointIsRefused() throws IOException {
        Path file = folder.resolve("checkpoint");
        try (var trainer = trainer(SEGMENTER, Map.of(), Checkpoint.fromScratch())) {
            trainer.checkpoint().write(file);
        }
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 4));

        assertThatThrownBy(() -> Checkpoint.read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("damaged");
    }

    private static Trainer trainer(Model model, Map<String, ?> keys, Checkpoint start) {
        Recipe small = Settings.override(model.recipe(), Map.of("imageSize", 64, "batchSize", 3), "");
        var samples = new SceneGenerator(model.task(), 64, 1).samples("train", 8);
        return new Trainer(model, Settings.override(small, keys, ""), samples, Device.CPU, start);
    }

    private static List<StepReport> finish(Trainer trainer) {
        var reports = new ArrayList<StepReport>();
        while (!trainer.finished()) {
            reports.add(trainer.advance());
        }
        return reports;
    }

    /** Over one epoch. */
    private static double meanLoss(List<StepReport> reports) {
        return reports.stream()
                .limit(3)
                .mapToDouble(report -> report.losses().get("loss"))
                .average()
                .orElseThrow();
    }
}
