package io.bifocal.runtime.torch;

import static io.bifocal.graph.Shape.BATCH;
import static io.bifocal.runtime.Numbers.assertClose;
import static io.bifocal.runtime.Numbers.gaussian;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bifocal.data.BadInputException;
import io.bifocal.data.TrainingView;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.graph.Array;
import io.bifocal.graph.Elementwise.Binary;
import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Init;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source.Parameter.Role;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Model;
import io.bifocal.models.layers.Conv;
import io.bifocal.models.layers.Layers;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Numbers;
import io.bifocal.runtime.Weights;
import io.bifocal.runtime.cuda.HostLauncher;
import io.bifocal.runtime.cuda.Launcher;
import io.bifocal.runtime.cuda.Nvrtc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** All of a GPU's path that a host can run: fusion, lanes, mixed precision and the kernels' source. */
class GpuPathTest {
    private static final Shape MAP = Shape.of(BATCH, 5, 7, 12);
    private static HostLauncher launcher;

    @BeforeAll
    static void startLauncher(@TempDir Path folder) {
        launcher = new HostLauncher(folder);
    }

    @ParameterizedTest
    @EnumSource
    void theKernelsPassTheCheckThatAGpuGets(Precision precision) {
        check(precision, launcher);
    }

    @Test
    void aKernelThatGoesWrongFailsTheCheck() {
        Launcher faulty = (source, function, grid, arguments) -> {
            if (!function.equals("carry")) {
                launcher.launch(source, function, grid, arguments);
            }
        };

        assertThatThrownBy(() -> check(Precision.FLOAT32, faulty)).hasMessageContaining("fails its check");
    }

    @Test
    void aMissingGpuIsRefusedWithTheReason() {
        assertThatThrownBy(() -> Libtorch.describe(new Device("cuda:99")))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("Cannot use cuda:99: ");
    }

    @Test
    void everyElementwiseOperatorFuses() {
        assertMatchesLibtorch(Graph.forTraining(List.of()), (scope, x) -> {
            Tensor y = x.mul(0.5);
            for (Unary op : Unary.values()) {
                y = y.add((op == Unary.SQRT ? x.square().add(1) : x).apply(op));
            }
            for (Binary op : Binary.values()) {
                y = y.add(x.apply(op, weight(scope.at(op), 7, 1).abs().add(0.3)));
            }
            return y.add(x.atLeast(x)).mul(x.mean(1, 2));
        });
    }

    @Test
    void fusedOperatorsReadViewsWhereTheyLie() {
        assertMatchesLibtorch(Graph.forTraining(List.of()), (scope, x) -> {
            List<Tensor> parts = x.split(List.of(4, 1, 4, 3));
            Tensor turned = weight(scope, 4, 7, 5).permute(2, 1, 0);
            return parts.get(0).mul(parts.get(1)).sub(parts.get(2)).mul(turned);
        });
    }

    @Test
    void layersTakeOddAndWideChannels() {
        assertMatchesLibtorch(Graph.forTraining(List.of()), (scope, x) -> {
            Tensor wide = Conv.kernel(1).bias(false).apply(scope.at(0), x, 35);
            Tensor normal = Layers.batchNorm(scope.at(1), wide.add(100), 1e-3, 0.03);
            return Layers.layerNorm(scope.at(3), Conv.kernel(1, 9).bias(false).depthwise(scope.at(2), normal));
        });
    }

    @Test
    void twoImagesMeetAcrossLanesWithTheirNormsFolded() {
        assertMatchesLibtorch(Graph.forInference(), (scope, x) -> {
            Tensor first =
                    block(scope.at(0), scope.graph().byteInput("first", MAP).div(255));
            Tensor second =
                    block(scope.at(1), scope.graph().byteInput("second", MAP).div(255));
            return block(scope.at(2), first.mul(second))
                    .add(block(scope.at(3), second.add(first)))
                    .add(x);
        });
    }

    @Test
    void mixedPrecisionRoundsTheLayersButNotWhatFollowsThem() {
        var graph = Graph.forInference();
        Tensor layer = Conv.kernel(3).apply(graph.root(), graph.input("x", MAP), 12);
        Plan plan = Plan.of(Map.of("layer", layer, "after", layer.add(1000)));

        Map<String, Array> mixed = run(graph, plan, Precision.MIXED, null);

        float[] exact = run(graph, plan, Precision.FLOAT32, null).get("layer").values();
        float[] rounded = mixed.get("layer").values();
        assertThat(Numbers.relativeError(rounded, exact)).isBetween(1e-4, 1e-2);
        assertThat(mixed.get("after"))
                .isEqualTo(Array.generate(mixed.get("layer").shape(), i -> rounded[i] + 1000f));
    }

    @Test
    void mixedPrecisionTrainsOnLibtorchAlone() {
        check(Precision.MIXED, null);
    }

    /** In flat scenes a row of details can round to zero, and Eq. 9 divides by its norm. */
    @Test
    void aDetectorsGradientKeepsItsSizeInMixedPrecision() {
        Model model = Model.of(Map.of("name", "ldfe", "preset", "nano", "classes", 3));
        var graph = Graph.forTraining(List.of());
        Plan plan = Plan.differentiating("loss", model.forward(graph, 165, 165).losses());
        var scenes = new SceneGenerator(model.task(), 165, 1).samples("train", 3);
        var view = new TrainingView(scenes, 165, model.recipe().augmentation(), 1, 1);
        Map<String, Feed> feeds = Feed.of(model.task().trainingBatch(view, 0, new int[] {0, 1, 2}));
        String first = "gradient of rgb.0.conv.weight";

        assertClose(
                first,
                run(graph, plan, feeds, Precision.MIXED, null).get(first),
                run(graph, plan, feeds, Precision.FLOAT32, null).get(first),
                1.5);
    }

    @Test
    void nvrtcCompilesEveryKindOfKernelOnce(@TempDir Path cache) {
        String library = System.getProperty("bifocal.nvrtc", "");
        assumeTrue(!library.isEmpty(), "bifocal.nvrtc does not name libnvrtc");
        var nvrtc = new Nvrtc(SymbolLookup.libraryLookup(Path.of(library), Arena.global()), cache);
        var code = new HashMap<Object, byte[]>();

        check(Precision.MIXED, (source, function, grid, arguments) -> {
            assertThat(nvrtc.compile(source, 80))
                    .isEqualTo(code.computeIfAbsent(source, _ -> nvrtc.compile(source, 80)))
                    .asString()
                    .contains(function);
            launcher.launch(source, function, grid, arguments);
        });

        assertThat(cache.toFile().list()).hasSize(code.size());
    }

    private static void check(Precision precision, Launcher kernels) {
        try (var memory = new DeviceMemory(Device.CPU)) {
            new GpuCheck().compare(memory, precision, kernels);
        }
    }

    private static Tensor block(Scope scope, Tensor x) {
        return Layers.batchNorm(scope.at("bn"), Conv.kernel(3).apply(scope.at("conv"), x, 12), 1e-3, 0.03)
                .silu();
    }

    private static Tensor weight(Scope scope, int... shape) {
        return scope.parameter("w", Role.WEIGHT, Init.normal(1), shape);
    }

    private static void assertMatchesLibtorch(Graph graph, BiFunction<Scope, Tensor, Tensor> network) {
        Tensor y = network.apply(
                graph.root(), graph.input("x", MAP).add(weight(graph.root().at("offset"), 5, 7, 12)));
        Tensor loss = y.mul(graph.constant(
                        gaussian(new SplittableRandom(2), y.shape().with(0, 1))))
                .sum();
        Plan plan = graph.root().training()
                ? Plan.differentiating("loss", Map.of("y", y, "loss", loss))
                : Plan.of(Map.of("y", y));

        Map<String, Array> fused = run(graph, plan, Precision.FLOAT32, launcher);

        run(graph, plan, Precision.FLOAT32, null)
                .forEach((name, value) -> assertClose(name, fused.get(name), value, 2e-4));
    }

    private static Map<String, Array> run(Graph graph, Plan plan, Precision precision, Launcher kernels) {
        var random = new SplittableRandom(1);
        var feeds = new HashMap<>(Map.of("x", Feed.of(gaussian(random, MAP.with(0, 2)))));
        for (String image : List.of("first", "second")) {
            var pixels = new byte[2 * (int) MAP.size()];
            random.nextBytes(pixels);
            feeds.put(image, new Feed(MAP.with(0, 2), MemorySegment.ofArray(pixels)));
        }
        return run(graph, plan, feeds, precision, kernels);
    }

    /** The outputs, the parameters afterwards and their gradients. */
    private static Map<String, Array> run(
            Graph graph, Plan plan, Map<String, Feed> feeds, Precision precision, Launcher kernels) {
        try (var memory = new DeviceMemory(Device.CPU)) {
            Weights.initial(graph, 1).arrays().forEach(memory::put);
            try (var program = new TorchProgram(plan, memory, precision, kernels)) {
                var results = new HashMap<>(program.forward(feeds));
                if (plan.loss() != null) {
                    program.backward(1);
                }
                results.putAll(memory.fetchAll());
                plan.trained().forEach(p -> results.put("gradient of " + p.name(), memory.fetchGradient(p.name())));
                return results;
            }
        }
    }
}
