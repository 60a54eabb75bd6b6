package io.bifocal.runtime.weights;

import static io.bifocal.runtime.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Model;
import io.bifocal.models.layers.Layers;
import io.bifocal.models.layers.Linear;
import io.bifocal.models.layers.Selection;
import io.bifocal.models.ldfe.GlobalEnhancement;
import io.bifocal.models.ldfe.LdfeConfig.Mixer;
import io.bifocal.models.ldfe.LdfeConfig.Size;
import io.bifocal.models.leafmamba.VMamba;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Pass;
import io.bifocal.runtime.Safetensors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against outputs and gradients that the VMamba authors' code computed. Its maps have channels first. */
class ReferenceVectorsTest {
    private static final Path VECTORS = Path.of(System.getProperty("bifocal.shared", ""), "vectors");
    private static final Path CHECKPOINT = VECTORS.resolve("vmamba-small.pth");
    private static final List<Integer> DEPTHS = List.of(1, 1, 2, 1);

    private final Graph graph = Graph.forTraining(List.of());
    private final Scope root = graph.root();

    @BeforeEach
    void needsTheVectors() {
        assumeTrue(Files.isDirectory(VECTORS), "The reference vectors are not at " + VECTORS);
    }

    @Test
    void aVMambaClassifierReproducesTheAuthors() throws IOException {
        Map<String, Array> expected = read("vmamba-small.expected.safetensors");
        var outputs = new HashMap<String, Tensor>();
        Tensor x = VMamba.patchEmbed(root.at("patch_embed"), input(expected), 16);
        outputs.put("patch_embed", channelsFirst(x));
        for (int stage = 0; stage < DEPTHS.size(); stage++) {
            x = stage == 0 ? x : VMamba.downsample(root.at("layers", stage - 1, "downsample"), x);
            for (int block = 0; block < DEPTHS.get(stage); block++) {
                x = VMamba.block(root.at("layers", stage, "blocks", block), x, Selection.SS2D, 0);
            }
            outputs.put("stage" + stage, channelsFirst(x));
        }
        Tensor pooled = Layers.layerNorm(root.at("classifier", "norm"), x).mean(1, 2);
        outputs.put(
                "logits",
                Linear.NORMAL.apply(root.at("classifier", "head"), pooled, 10).reshape(Shape.BATCH, 10));

        assertReproduces(expected, checkpoint(), outputs, "logits");
    }

    @Test
    void theGatedMixerReproducesTheAuthors() {
        Map<String, Array> expected = read("gated-mixer.safetensors");
        Tensor output = channelsFirst(GlobalEnhancement.mixer(root, input(expected), Mixer.SCAN, Size.PAPER));

        assertReproduces(expected, expected, Map.of("output", output), "output");
    }

    @Test
    void theAuthorsCheckpointFillsBothEncodersByName() throws IOException {
        var imported =
                WeightImport.of(CHECKPOINT, Model.of(Map.of("name", "leaf-mamba", "width", 16, "depths", DEPTHS)));

        assertThat(imported.skipped()).hasSize(4).allMatch(line -> line.startsWith("classifier."));
        assertThat(imported.initialised()).allMatch(name -> name.startsWith("fusion.") || name.startsWith("decoder."));
        Map<String, Array> encoder = checkpoint();
        encoder.keySet().removeIf(name -> name.startsWith("classifier."));
        assertThat(imported.loaded()).hasSize(2 * encoder.size());
        encoder.forEach((name, value) -> assertThat(imported.weights().arrays())
                .containsEntry("rgb." + name, value)
                .containsEntry("aux." + name, value));
    }

    private Tensor input(Map<String, Array> vectors) {
        return Pass.variable(graph, "input", vectors.get("input").shape()).permute(0, 2, 3, 1);
    }

    private void assertReproduces(
            Map<String, Array> expected, Map<String, Array> weights, Map<String, Tensor> outputs, String last) {
        Tensor seed = graph.input("seed", outputs.get(last).shape());
        var all = new HashMap<>(outputs);
        all.put("loss", outputs.get(last).mul(seed).sum());
        var values = new HashMap<>(weights);
        values.put("input", expected.get("input"));
        var feeds = Map.of(Pass.IDENTITY, Pass.identity(2), "seed", Feed.of(expected.get(Pass.GRADIENT + last)));

        Map<String, Array> actual = Pass.run(Plan.differentiating("loss", all), values, feeds);

        actual.remove("loss");
        assertThat(expected.keySet())
                .filteredOn(name -> name.startsWith(Pass.GRADIENT) && !actual.containsKey(name))
                .containsExactly(Pass.GRADIENT + last);
        actual.forEach((name, value) -> assertClose(name, value, expected.get(name), 1e-4));
    }

    private static Tensor channelsFirst(Tensor x) {
        return x.permute(0, 3, 1, 2);
    }

    private static Map<String, Array> read(String name) {
        return Safetensors.read(VECTORS.resolve(name)).arrays();
    }

    private static Map<String, Array> checkpoint() throws IOException {
        try (var zip = new ZipFile(CHECKPOINT.toFile())) {
            var arrays = new HashMap<String, Array>();
            TorchFile.index(zip).forEach((name, tensor) -> arrays.put(name, tensor.read()));
            return arrays;
        }
    }
}
