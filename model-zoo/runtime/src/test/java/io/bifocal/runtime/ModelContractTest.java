package io.bifocal.runtime;

import static io.bifocal.runtime.Numbers.assertClose;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Batch;
import io.bifocal.data.Samples;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.models.Model;
import io.bifocal.models.Prediction;
import io.bifocal.models.Recipe;
import io.bifocal.runtime.onnx.OnnxExport;
import io.bifocal.runtime.onnx.OnnxPredictor;
import io.bifocal.runtime.torch.DeviceMemory;
import io.bifocal.runtime.torch.TorchOptimizer;
import io.bifocal.runtime.torch.TorchProgram;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every preset and switch of every family must do, at a size that is odd and not square. */
class ModelContractTest {
    private static final int HEIGHT = 97;
    private static final int WIDTH = 75;
    private static final int IMAGES = 2;

    /** For each box prior and level of the head, a box near the size that it first predicts. */
    private static final float[] BOXES = {
        5, 5, 60, 70, 0, -80, -70, 150, 160, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        -200, -190, 280, 290, 2, 3, 3, 20, 21, 0, 24, 8, 57, 41, 1, 15, 47, 80, 113, 2
    };

    /** Switches that do not interact share a row. */
    private static final List<String> SWITCHES = List.of(
            "name=ldfe backbone=v5 swap=false l1Axis=channel l1Scale=sum",
            "name=ldfe backbone=resnet50 globalDenoise=false localDenoise=false",
            "name=ldfe stages=1,4 mixer=attention taps=unpooled",
            "name=ldfe stages=none taps=pooled",
            "name=ldfe stages=3 global=identity local=avg",
            "name=ldfe stages=3 global=avg local=l1",
            "name=ldfe stages=3 global=l1 local=identity",
            "name=ldfe sensors=rgb",
            "name=ldfe sensors=aux",
            "name=leaf-mamba depths=1,1,1,1 scan=ss2d similarity=cosine swap=x weight=b merge=add",
            "name=leaf-mamba depths=1,1,1,1 scan=continuous pool=avg swap=b sem=false",
            "name=leaf-mamba depths=1,1,1,1 scan=window window=3 pool=max weight=x sim=false",
            "name=leaf-mamba depths=1,1,1,1 csop=false",
            "name=leaf-mamba depths=1,1,1,1 sensors=rgb",
            "name=leaf-mamba depths=1,1,1,1 sensors=aux");

    @TempDir
    Path folder;

    private final SplittableRandom random = new SplittableRandom(1);

    static Stream<String> models() {
        return Stream.concat(
                Model.families().stream()
                        .flatMap(family -> family.presets().stream()
                                .map(preset -> "name=%s preset=%s".formatted(family.name(), preset.name()))),
                SWITCHES.stream().map(keys -> keys + " preset=nano"));
    }

    @ParameterizedTest
    @MethodSource("models")
    void learnsSavesAndExports(String keys) {
        Model model = model(keys);
        Weights trained = assertEveryParameterMoves(model);

        trained.write(folder.resolve("weights"));
        assertThat(Weights.read(folder.resolve("weights")).equals(trained))
                .as("loaded weights are the saved ones")
                .isTrue();

        Plan plan = Plan.of(model.forward(Graph.forInference(), HEIGHT, WIDTH).outputs());
        OnnxExport.write(plan, trained, Map.of(), folder.resolve("model.onnx"));
        Map<String, Feed> feeds = feeds(plan);
        try (var memory = memory(trained);
                var program = new TorchProgram(plan, memory);
                var onnx = new OnnxPredictor(folder.resolve("model.onnx"))) {
            Map<String, Array> exported = onnx.run(feeds);
            program.forward(feeds).forEach((name, output) -> assertClose(name, exported.get(name), output, 1e-4));
        }
    }

    /** The detail branches are the ones at risk: divided by a sum over the width, they start at about a thousandth. */
    @ParameterizedTest
    @ValueSource(strings = {"name=ldfe preset=nano", "name=ldfe preset=paper", "name=leaf-mamba preset=nano"})
    void everyBranchCarriesSignalFromTheStart(String keys) {
        Model model = model(keys);
        var graph = Graph.forInference();
        model.forward(graph, 128, 128);
        Samples scenes = new SceneGenerator(model.task(), 128, 1).samples("train", 2);
        Batch batch = model.task().inputBatch(List.of(scenes.get(0), scenes.get(1)), 128);

        assertThat(BranchShares.measure(model, Weights.initial(graph, 1), batch, Device.CPU))
                .isNotEmpty()
                .allSatisfy((block, share) -> assertThat(share).as(block).isGreaterThan(0.002));
    }

    @Test
    void theRowsCoverEverySwitch() {
        for (var family : Model.families()) {
            List<Map<String, Object>> rows = models().map(ModelContractTest::model)
                    .filter(model -> model.name().equals(family.name()))
                    .map(Model::keys)
                    .toList();
            for (var component : family.presets().getFirst().config().getClass().getRecordComponents()) {
                int choices = component.getType().isEnum() ? component.getType().getEnumConstants().length : 2;
                assertThat(rows.stream()
                                .map(row -> row.get(component.getName()))
                                .distinct())
                        .as(family.name() + " " + component.getName())
                        .hasSizeGreaterThanOrEqualTo(choices);
            }
        }
    }

    /** One step of Adam with no decay, which moves a parameter only if it has a gradient. */
    private Weights assertEveryParameterMoves(Model model) {
        var graph = Graph.forTraining(List.of());
        Plan plan = Plan.differentiating(
                Prediction.LOSS, model.forward(graph, HEIGHT, WIDTH).losses());
        Weights before = Weights.initial(graph, 1);
        var adam = new Recipe.Optimizer(Recipe.Optimizer.Method.ADAM, 0.9, 0, 0, false);
        try (var memory = memory(before)) {
            for (Parameter parameter : plan.trained()) {
                TorchOptimizer.moments(adam)
                        .forEach(moment ->
                                memory.put(moment + parameter.name(), Array.generate(parameter.shape(), _ -> 0)));
            }
            try (var program = new TorchProgram(plan, memory);
                    var optimizer = new TorchOptimizer(adam, plan, List.of(), memory)) {
                assertThat(program.forward(feeds(plan)).get(Prediction.LOSS).values()[0])
                        .isFinite()
                        .isPositive();
                program.backward(1e9);
                assertThat(optimizer.apply(new TorchOptimizer.Update(1, 1e-4, 1e-4, 0.9, 0)))
                        .isFinite();
            }
            Map<String, Array> after = before.arrays().keySet().stream().collect(toMap(name -> name, memory::fetch));
            assertThat(after.keySet().stream()
                            .filter(name ->
                                    after.get(name).equals(before.arrays().get(name))))
                    .as("unmoved")
                    .isEmpty();
            return new Weights(after);
        }
    }

    private Map<String, Feed> feeds(Plan plan) {
        var feeds = new HashMap<String, Feed>();
        for (Source.Input input : plan.sources(Source.Input.class)) {
            Shape shape = input.shape().with(0, IMAGES);
            if (input.bytes()) {
                var pixels = new byte[(int) shape.size()];
                random.nextBytes(pixels);
                feeds.put(input.name(), new Feed(shape, MemorySegment.ofArray(pixels)));
            } else if (shape.get(1) == Shape.OBJECTS) {
                feeds.put(input.name(), Feed.of(new Array(shape.with(1, 4), BOXES)));
            } else {
                // Masks, and noise that drops no branch.
                feeds.put(input.name(), Feed.of(Array.generate(shape, _ -> random.nextDouble(0.3, 1))));
            }
        }
        return feeds;
    }

    private static DeviceMemory memory(Weights weights) {
        var memory = new DeviceMemory(Device.CPU);
        weights.arrays().forEach(memory::put);
        return memory;
    }

    private static Model model(String keys) {
        return Model.of(Stream.of(keys.split(" ", -1))
                        .map(pair -> pair.split("=", 2))
                        .collect(toMap(pair -> pair[0], pair -> pair[1])))
                .withClasses(3);
    }
}
