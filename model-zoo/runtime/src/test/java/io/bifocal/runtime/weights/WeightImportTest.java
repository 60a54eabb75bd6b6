package io.bifocal.runtime.weights;

import static io.bifocal.runtime.peers.Inputs.model;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Shape;
import io.bifocal.models.Model;
import io.bifocal.runtime.Weights;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WeightImportTest {
    private static final Model YOLO_NANO = model("name=ldfe preset=nano taps=stock sensors=rgb classes=3");

    @TempDir
    Path folder;

    @Test
    void ownWeightsComeBackWhole() {
        Model model = model("name=leaf-mamba preset=nano");

        var imported = load(random(model), model);

        assertThat(imported.weights().arrays()).isEqualTo(random(model));
        assertThat(imported.skipped()).isEmpty();
        assertThat(imported.initialised()).isEmpty();
    }

    @Test
    void anotherNumberOfClassesStartsOnlyTheClassOutputsAnew() {
        Model model = model("name=ldfe preset=nano classes=3");

        var imported = load(random(model), model.withClasses(5));

        assertThat(imported.initialised()).hasSize(6).allMatch(name -> name.matches("head\\.cv3\\.\\d\\.2\\.\\w+"));
        assertThat(imported.skipped()).hasSize(6).contains("head.cv3.0.2.bias is [3], but the model needs [5]");
    }

    @Test
    void aYoloFillsBothStreamsTheNeckAndTheHead() {
        Map<String, Array> file = yolo();

        var imported = load(file, model("name=ldfe preset=nano taps=stock classes=3"));

        assertThat(imported.skipped()).isEmpty();
        assertThat(imported.initialised()).isNotEmpty().allMatch(name -> name.startsWith("fusion."));
        assertThat(imported.weights().arrays())
                .containsEntry("rgb.4.m.1.cv2.conv.weight", file.get("model.4.m.1.cv2.conv.weight"))
                .containsEntry("aux.4.m.1.cv2.conv.weight", file.get("model.4.m.1.cv2.conv.weight"))
                .containsEntry("head.cv2.1.2.weight", random(YOLO_NANO).get("head.cv2.1.2.weight"));
    }

    @Test
    void aBatchNormIsNotLoadedWithoutItsConvolution() {
        var imported = load(yolo(), model("name=ldfe preset=nano taps=pooled sensors=rgb classes=3"));

        assertThat(imported.initialised()).hasSize(10).allMatch(name -> name.matches("neck\\.1[25]\\.cv1\\..*"));
        assertThat(imported.skipped()).contains("model.12.cv1.bn.running_var is in a layer that differs");
    }

    @Test
    void aDeeperBlockGivesItsNewBottlenecksNoWeightAtFirst() {
        Map<String, Array> file = yolo();
        file.keySet().removeIf(name -> name.startsWith("model.4.m.1."));
        file.put("model.4.cv2.conv.weight", Array.generate(Shape.of(64, 96, 1, 1), i -> i + 1));

        var imported = load(file, YOLO_NANO);

        assertThat(imported.initialised()).hasSize(10).allMatch(name -> name.startsWith("rgb.4.m.1."));
        float[] row = imported.weights().arrays().get("rgb.4.cv2.conv.weight").row(1);
        assertThat(row)
                .hasSize(128)
                .startsWith(97, 98)
                .containsSequence(191, 192, 0)
                .endsWith(new float[32]);
    }

    @Test
    void aResNetFillsBothStreamsFromLinearLayersOrConvolutions() {
        Model model = model("name=ldfe preset=nano backbone=resnet50");
        Map<String, Array> file = stream(model);
        Array pointwise = file.get("layer1.0.conv1.weight");
        file.put("layer1.0.conv1.weight", new Array(pointwise.shape().slice(0, 2), pointwise.values()));
        file.put("fc.bias", Array.vector(1, 2));

        var imported = load(file, model);

        assertThat(imported.skipped()).containsExactly("fc.bias has no place in the model");
        assertThat(imported.initialised()).noneMatch(name -> name.matches("(rgb|aux)\\..*"));
        assertThat(imported.weights().arrays()).containsEntry("aux.layer1.0.conv1.weight", pointwise);
    }

    @Test
    void aFileThatMatchesNothingIsRefused() {
        assertThatThrownBy(() -> load(yolo(), model("name=leaf-mamba preset=nano")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("leaf-mamba", "such as model.0.bn.bias");
    }

    @Test
    void aFileForAnotherSizeIsRefusedThoughSomeTensorsFitByChance() {
        assertThatThrownBy(() -> load(yolo(), model("name=ldfe preset=stock")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("model.0.conv.weight is [16, 3, 3, 3], but the model needs [64, 3, 3, 3]");
    }

    private WeightImport load(Map<String, Array> file, Model model) {
        new Weights(file).write(folder.resolve("file"));
        return WeightImport.of(folder.resolve("file"), model);
    }

    /** As YOLOv8n names and shapes them. */
    private static Map<String, Array> yolo() {
        var file = new TreeMap<String, Array>();
        random(YOLO_NANO)
                .forEach((name, value) -> file.put(
                        name.replaceFirst("^(rgb|neck)", "model").replaceFirst("^head", "model.22"),
                        value.shape().rank() == 2 ? new Array(value.shape().append(1, 1), value.values()) : value));
        return file;
    }

    private static Map<String, Array> stream(Model model) {
        var file = new TreeMap<String, Array>();
        new TreeMap<>(random(model)).subMap("rgb.", "rgb/").forEach((name, x) -> file.put(name.substring(4), x));
        return file;
    }

    private static Map<String, Array> random(Model model) {
        var graph = Graph.forInference();
        model.forward(graph, 64, 64);
        return Weights.initial(graph, 1).arrays();
    }
}
