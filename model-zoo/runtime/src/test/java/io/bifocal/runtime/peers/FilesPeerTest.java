package io.bifocal.runtime.peers;

import static io.bifocal.runtime.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.models.Model;
import io.bifocal.runtime.Pass;
import io.bifocal.runtime.Weights;
import io.bifocal.runtime.onnx.OnnxExport;
import io.bifocal.runtime.weights.WeightImport;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints that Ultralytics saves, and exported files in Python's ONNX tools. */
class FilesPeerTest {
    private static final int SIDE = 160;

    @RegisterExtension
    static final Oracle ORACLE = new Oracle();

    @TempDir
    Path folder;

    private final Map<String, Array> images = Inputs.images(new SplittableRandom(1), 3, SIDE, SIDE);

    @ParameterizedTest
    @CsvSource({
        "yolov8l.yaml, preset=stock sensors=rgb",
        "yolov8l.yaml, preset=stock stages=none",
        "yolov8n.yaml, preset=nano taps=stock sensors=aux"
    })
    void theStockNetworkReproducesYolov8(String architecture, String keys) {
        images.put("aux", images.get("rgb"));
        Map<String, Array> expected = saveYolo(architecture);
        Model model = Inputs.model("name=ldfe classes=80 " + keys);

        var imported = WeightImport.of(folder.resolve("yolo.pt"), model);

        assertThat(imported.initialised()).isEmpty();
        assertThat(imported.skipped()).singleElement().asString().startsWith("model.22.dfl.conv.weight");
        assertPredicts(model, imported.weights(), expected);
    }

    @Test
    void thePaperSizeTakesWhatFitsOfYolov8l() {
        saveYolo("yolov8l.yaml");

        var imported = WeightImport.of(folder.resolve("yolo.pt"), Inputs.model("name=ldfe classes=6 taps=pooled"));

        String fresh = "(fusion|(rgb|aux)\\.[46]\\.m\\.[678]|neck\\.1[25]\\.cv1|head\\.cv3\\.\\d\\.2)\\..*";
        assertThat(imported.initialised()).allMatch(name -> name.matches(fresh));
        assertThat(imported.loaded()).noneMatch(name -> name.matches(fresh));
    }

    @Test
    void yolov5lFillsBothStockBackbonesAndNothingElse() {
        saveYolo("yolov5l.yaml");

        var imported = WeightImport.of(folder.resolve("yolo.pt"), Inputs.model("name=ldfe preset=stock backbone=v5"));

        assertThat(imported.loaded()).allMatch(name -> name.matches("(rgb|aux)\\..*"));
        assertThat(imported.initialised()).noneMatch(name -> name.matches("(rgb|aux)\\..*"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"name=leaf-mamba preset=nano", "name=ldfe preset=nano classes=3"})
    void anExportedFilePassesTheCheckerAndRunsInPython(String keys) {
        Model model = Inputs.model(keys);
        var graph = Graph.forInference();
        model.forward(graph, SIDE, SIDE);
        Weights weights = Weights.initial(graph, 1);
        Path file = folder.resolve("model.onnx");

        OnnxExport.write(model, weights, SIDE, Map.of(), file);

        assertPredicts(model, weights, ORACLE.ask("files.exported", images, Map.of("file", file.toString())));
    }

    private Map<String, Array> saveYolo(String architecture) {
        String file = folder.resolve("yolo.pt").toString();
        return ORACLE.ask("yolo.saved", images, Map.of("architecture", architecture, "classes", 80, "file", file));
    }

    private void assertPredicts(Model model, Weights weights, Map<String, Array> expected) {
        Plan plan = Plan.of(model.forward(Graph.forInference(), SIDE, SIDE).outputs());
        Map<String, Array> actual = Pass.run(plan, weights.arrays(), Inputs.feeds(images));
        assertThat(actual).containsOnlyKeys(expected.keySet());
        expected.forEach((name, value) -> assertClose(name, actual.get(name), value, 1e-4));
    }
}
