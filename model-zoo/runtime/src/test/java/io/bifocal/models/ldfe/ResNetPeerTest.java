package io.bifocal.models.ldfe;

import static io.bifocal.runtime.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Model;
import io.bifocal.models.Settings;
import io.bifocal.runtime.Pass;
import io.bifocal.runtime.peers.Inputs;
import io.bifocal.runtime.peers.Oracle;
import io.bifocal.runtime.weights.WeightImport;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The ResNet stream against timm, on weights that timm publishes on Hugging Face. */
class ResNetPeerTest {
    @RegisterExtension
    static final Oracle ORACLE = new Oracle();

    @Test
    void everyStageMatchesTimm(@TempDir Path folder) {
        Map<String, Array> images = Inputs.images(new SplittableRandom(1), 2, 97, 130);
        Map<String, Array> expected = ORACLE.ask("files.resnet", images, Map.of("folder", folder.toString()));
        Model model = Inputs.model("name=ldfe backbone=resnet50");

        var imported = WeightImport.of(folder.resolve("published"), model);

        assertThat(imported.skipped()).hasSize(2).allMatch(line -> line.startsWith("fc."));
        assertThat(imported.initialised()).noneMatch(name -> name.matches("(rgb|aux)\\..*"));
        assertThat(WeightImport.of(folder.resolve("saved"), model).weights().equals(imported.weights()))
                .as("a state dict with wrapped names, permuted strides and the newest pickle gives the same weights")
                .isTrue();

        var graph = Graph.forInference();
        LdfeConfig paper = new Ldfe().presets().getFirst().config();
        Stages resNet = Stages.of(Settings.override(paper, Map.of("backbone", "resnet50"), ""));
        Tensor x = graph.byteInput("rgb", Shape.of(Shape.BATCH, 97, 130, 3)).div(255);
        var stages = new HashMap<String, Tensor>();
        for (int stage = 1; stage <= 5; stage++) {
            x = resNet.apply(graph.root().at("aux"), stage, x);
            stages.put("stage" + stage, x);
        }
        Pass.run(Plan.of(stages), imported.weights().arrays(), Inputs.feeds(images))
                .forEach((name, value) -> assertClose(name, value, expected.get(name), 1e-4));
    }
}
