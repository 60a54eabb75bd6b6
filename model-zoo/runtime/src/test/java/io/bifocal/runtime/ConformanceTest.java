package io.bifocal.runtime;

import static io.bifocal.graph.Shape.BATCH;
import static io.bifocal.runtime.Numbers.assertClose;
import static io.bifocal.runtime.Numbers.gaussian;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Named.named;

import io.bifocal.graph.Array;
import io.bifocal.graph.Elementwise.Binary;
import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Filter;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Init;
import io.bifocal.graph.Op;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Product;
import io.bifocal.graph.Reduction;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.graph.Source.Parameter.Role;
import io.bifocal.graph.Tensor;
import io.bifocal.graph.TokenOrder;
import io.bifocal.models.layers.Conv;
import io.bifocal.models.layers.Layers;
import io.bifocal.models.layers.Linear;
import io.bifocal.models.layers.Selection;
import io.bifocal.runtime.onnx.OnnxExport;
import io.bifocal.runtime.onnx.OnnxPredictor;
import io.bifocal.runtime.torch.DeviceMemory;
import io.bifocal.runtime.torch.TorchProgram;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds both back ends to {@link Reference}. Each case is a function of a map with a symbolic batch. */
class ConformanceTest {
    private static final Shape MAP = Shape.of(BATCH, 5, 7, 12);
    private static final int IMAGES = 2;

    interface Case extends BiFunction<Scope, Tensor, Tensor> {}

    static Stream<Named<Case>> cases() {
        var cases = new ArrayList<Named<Case>>();
        for (Unary op :
                List.of(Unary.ABS, Unary.ATAN, Unary.SIGMOID, Unary.SILU, Unary.GELU, Unary.RELU, Unary.SOFTPLUS)) {
            cases.add(named(op.name(), (_, x) -> x.apply(op)));
        }
        for (Binary op : Binary.values()) {
            cases.add(named(
                    op.name(),
                    (s, x) -> x.apply(op, weight(s, 7, 1).abs().add(0.3))
                            .mul(x.apply(op, x.mean(-1).abs().add(0.5)))
                            .add(x)));
        }
        cases.addAll(List.of(
                named("sqrt", (_, x) -> x.square().add(0.1).sqrt()),
                named(
                        "scalars",
                        (_, x) ->
                                x.atLeast(-0.5).atMost(0.7).complement().div(3).mul(x.greater(-1))),
                named("permute and reshape", (_, x) -> x.permute(0, 3, 1, 2).reshape(BATCH, 20, 21)),
                named(
                        "split and concat",
                        (_, x) -> Tensor.concat(-1, x.split(List.of(2, 7, 3)).reversed())),
                named("an unused part", (_, x) -> Tensor.concat(1, x.chunk(3).subList(1, 3))),
                named(
                        "reductions",
                        (_, x) -> x.sum(1).add(x.mean(2, 3)).add(x.max(1, 2)).add(x.mean())),
                named("softmax", (_, x) -> x.softmax().add(x.logSoftmax())),
                named("top mask", (_, x) -> x.mul(x.topMask(2, 3)).add(x.topMask(1, 1))),
                named(
                        "max pool",
                        (_, x) -> x.apply(new Reduction.MaxPool(5, 1)).add(x).apply(new Reduction.MaxPool(3, 2))),
                named(
                        "linear",
                        (s, x) -> Linear.UNIFORM.withoutBias().apply(s.at(1), Linear.UNIFORM.apply(s, x, 5), 3)),
                named("strided conv", (s, x) -> Conv.kernel(3).stride(2).apply(s, x, 5)),
                named(
                        "even conv",
                        (s, x) -> Conv.kernel(6).stride(2).bias(false).apply(s, x, 4)),
                named(
                        "grouped conv",
                        (s, x) -> Conv.kernel(1, 5)
                                .depthwise(s.at(1), Conv.kernel(1).groups(4).apply(s, x, 8))),
                named(
                        "matmul",
                        (s, x) -> x.matmul(weight(s, 12, 4)).permute(0, 1, 3, 2).matmul(x)),
                named("resample", (_, x) -> Filter.BILINEAR.apply(x, 9, 4).add(Filter.AVERAGE.apply(x.mean(-1), 9, 4))),
                named("attention", (_, x) -> x.apply(new Product.Attention(), x.atan(), x.sigmoid())),
                named("layer norm", Layers::layerNorm),
                named("batch norm", (s, x) -> Layers.batchNorm(s, x, 1e-3, 0.03)),
                named(
                        "scan",
                        (s, x) -> Selection.of(s, x, 24, 3)
                                .scan(Selection.directions(
                                        TokenOrder.rows(2),
                                        TokenOrder.columns(1).snaking()))),
                named("scan with one state", (s, x) -> scan(s, x)),
                named("two scans at one cut", (s, x) -> scan(s.at(0), x).mul(scan(s.at(1), x.atan()))),
                named(
                        "a skip across three cuts",
                        (s, x) -> x.silu()
                                .mul(scan(
                                        s.at(2),
                                        scan(s.at(1), scan(s.at(0), x).atan())
                                                .atan()
                                                .add(x)))),
                named(
                        "a frozen scan before and after a learning one",
                        (s, x) -> scan(
                                s.at("frozen", 1),
                                scan(s, scan(s.at("frozen", 0), x).atan()).atan())),
                named(
                        "a scan that needs no gradient",
                        (s, x) -> x.mul(scan(s.at("frozen"), s.graph().input("map", MAP)))),
                named(
                        "an early value that goes unused",
                        (s, x) -> scan(s.at(1), x).mul(scan(s.at(0), x).greater(0)))));
        return cases.stream();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void valuesOnTorch(Case test) {
        var run = new Run(test, Graph.forInference());

        try (var memory = run.memory();
                var program = new TorchProgram(Plan.of(Map.of("y", run.y)), memory)) {
            assertClose("y", program.forward(run.feeds).get("y"), run.expected(), 1e-5);
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void valuesOnOnnx(Case test, @TempDir Path folder) {
        var run = new Run(test, Graph.forInference());
        OnnxExport.write(Plan.of(Map.of("y", run.y)), new Weights(run.arrays), Map.of(), folder.resolve("case.onnx"));

        try (var onnx = new OnnxPredictor(folder.resolve("case.onnx"))) {
            assertClose("y", onnx.run(run.feeds).get("y"), run.expected(), 1e-5);
        }
    }

    /** Each parameter's gradient must give the reference's slope along a random direction. */
    @ParameterizedTest
    @MethodSource("cases")
    void gradientsOnTorch(Case test) {
        var run = new Run(test, Graph.forTraining(List.of("frozen")));
        Tensor loss = run.y
                .mul(run.graph.constant(gaussian(run.random, run.y.shape().with(0, 1))))
                .sum();
        Plan plan = Plan.differentiating("loss", Map.of("loss", loss, "y", run.y));

        try (var memory = run.memory();
                var program = new TorchProgram(plan, memory)) {
            for (double factor : new double[] {0.25, 0.75}) {
                assertClose("y", program.forward(run.feeds).get("y"), run.expected(), 1e-5);
                program.backward(factor);
            }
            assertThat(plan.trained())
                    .isNotEmpty()
                    .noneMatch(parameter -> parameter.name().startsWith("frozen"));
            for (Parameter parameter : plan.trained()) {
                float[] gradient = memory.fetchGradient(parameter.name()).values();
                float[] direction = gaussian(run.random, parameter.shape()).values();
                double slope =
                        (run.moved(loss, parameter, direction, 1e-7) - run.moved(loss, parameter, direction, -1e-7))
                                / 2e-7;
                double[] terms = IntStream.range(0, gradient.length)
                        .mapToDouble(i -> (double) gradient[i] * direction[i])
                        .toArray();
                double scale = Math.sqrt(
                        DoubleStream.of(terms).map(term -> term * term).sum());
                assertThat(DoubleStream.of(terms).sum())
                        .as(parameter.name())
                        .isCloseTo(slope, within(1e-4 * scale + 1e-5));
            }
        }
    }

    @Test
    void detachStopsTheGradientAndBytesBecomeFloats(@TempDir Path folder) {
        var graph = Graph.forTraining(List.of());
        Tensor w = weight(graph.root(), 2);
        Map<String, Tensor> loss = Map.of(
                "loss",
                graph.byteInput("bytes", Shape.of(2)).mul(w).mul(w.detach()).sum());
        var feeds = Map.of("bytes", new Feed(Shape.of(2), MemorySegment.ofArray(new byte[] {1, (byte) 200})));
        var weights = new Weights(Map.of("w", Array.vector(2, 3)));
        OnnxExport.write(Plan.of(loss), weights, Map.of(), folder.resolve("case.onnx"));

        try (var memory = new DeviceMemory(Device.CPU);
                var onnx = new OnnxPredictor(folder.resolve("case.onnx"))) {
            weights.arrays().forEach(memory::put);
            try (var program = new TorchProgram(Plan.differentiating("loss", loss), memory)) {
                assertThat(program.forward(feeds)).isEqualTo(onnx.run(feeds)).containsEntry("loss", Array.scalar(1804));
                program.backward(1);
                assertThat(memory.fetchGradient("w")).isEqualTo(Array.vector(2, 600));
            }
        }
    }

    @Test
    void theCasesCoverEveryOperator() {
        var used = cases().flatMap(test -> new Run(test.getPayload(), Graph.forInference()).graph.nodes().stream())
                .map(Tensor::op)
                .toList();

        assertThat(used.stream().<Class<?>>map(Op::getClass))
                .containsAll(leaves(Op.class).toList());
        assertThat(used)
                .containsAll(Stream.of(Unary.values())
                        .filter(op -> op != Unary.DETACH)
                        .toList());
    }

    private static Stream<Class<?>> leaves(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(ConformanceTest::leaves)
                : Stream.of(type);
    }

    private static Tensor weight(Scope scope, int... shape) {
        return scope.parameter("w", Role.WEIGHT, Init.normal(1), shape);
    }

    private static Tensor scan(Scope scope, Tensor x) {
        return Selection.of(scope, x, 12, 1).scan(Selection.SS2D);
    }

    /** A case recorded on an input plus a parameter, whose gradient is thus the input's, with random values. */
    private static final class Run {
        final SplittableRandom random = new SplittableRandom(7);
        final Map<String, Array> arrays = new HashMap<>();
        final Map<String, Feed> feeds = new HashMap<>();
        final Graph graph;
        final Tensor y;

        Run(Case test, Graph graph) {
            this.graph = graph;
            y = test.apply(
                    graph.root(), graph.input("x", MAP).add(weight(graph.root().at("offset"), 5, 7, 12)));
            for (Parameter p : graph.parameters()) {
                arrays.put(
                        p.name(),
                        Array.generate(
                                p.shape(),
                                _ -> p.role() == Role.STATISTIC
                                        ? random.nextDouble(0.5, 2)
                                        : random.nextGaussian(0, 0.4)));
            }
            for (String input : List.of("x", "map")) {
                arrays.put(input, gaussian(random, MAP.with(0, IMAGES)));
                feeds.put(input, Feed.of(arrays.get(input)));
            }
        }

        DeviceMemory memory() {
            var memory = new DeviceMemory(Device.CPU);
            arrays.forEach(memory::put);
            return memory;
        }

        Array expected() {
            double[] values = new Reference(IMAGES, sources()).evaluate(y);
            return Array.generate(y.shape().with(0, IMAGES), i -> values[i]);
        }

        double moved(Tensor loss, Parameter parameter, float[] direction, double distance) {
            Map<String, double[]> sources = sources();
            double[] values = sources.get(parameter.name());
            IntStream.range(0, values.length).forEach(i -> values[i] += distance * direction[i]);
            return new Reference(IMAGES, sources).evaluate(loss)[0];
        }

        private Map<String, double[]> sources() {
            var sources = new HashMap<String, double[]>();
            arrays.forEach((name, array) -> sources.put(name, Reference.doubles(array.values())));
            return sources;
        }
    }
}
