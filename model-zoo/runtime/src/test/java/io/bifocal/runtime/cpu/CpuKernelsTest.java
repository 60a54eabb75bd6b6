package io.bifocal.runtime.cpu;

import static io.bifocal.graph.Shape.BATCH;
import static io.bifocal.runtime.Numbers.assertClose;
import static io.bifocal.runtime.Numbers.gaussian;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.bifocal.graph.Array;
import io.bifocal.graph.Filter;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Init;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source.Parameter.Role;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Layers;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.torch.DeviceMemory;
import io.bifocal.runtime.torch.TorchProgram;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the kernels to libtorch's operators, which are what a map with a fixed batch size gets. */
class CpuKernelsTest {
    private static final int IMAGES = 3;

    interface Layer extends BiFunction<Scope, Tensor, Tensor> {}

    /** The first map is one task's work, and the others are shared unevenly among several. */
    static Stream<Arguments> cases() {
        Stream<Named<Layer>> layers = Stream.of(
                named("layer norm", Layers::layerNorm),
                named(
                        "batch norm far from zero, and SiLU",
                        (s, x) -> Layers.batchNorm(s, x.add(20), 1e-3, 0.03).silu()),
                named("resample", (_, x) -> Filter.BILINEAR.apply(Filter.box(5).apply(x), 23, 14)));
        return layers.flatMap(layer -> Stream.of(Shape.of(17, 19, 16), Shape.of(31, 29, 48), Shape.of(5, 7, 1040))
                .map(map -> Arguments.of(layer, map)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void valuesStatisticsAndGradientsAreLibtorchs(Layer layer, Shape map) {
        Map<String, Array> actual = results(layer, map, BATCH);

        results(layer, map, IMAGES).forEach((name, expected) -> assertClose(name, actual.get(name), expected, 1e-4));
        assertThat(results(layer, map, BATCH)).isEqualTo(actual);
    }

    private static Map<String, Array> results(Layer layer, Shape map, int batch) {
        var graph = Graph.forTraining(List.of());
        var random = new SplittableRandom(1);
        Shape shape = Shape.of(batch, map.get(0), map.get(1), map.get(2));
        Tensor offset = graph.root().parameter("offset", Role.WEIGHT, Init.ZERO, map.get(0), map.get(1), map.get(2));
        Tensor y = layer.apply(graph.root(), graph.input("x", shape).add(offset));
        Tensor loss =
                y.mul(graph.constant(gaussian(random, y.shape().with(0, 1)))).sum();
        Plan plan = Plan.differentiating("loss", Map.of("loss", loss, "y", y));
        assertThat(CpuKernels.of(plan, _ -> true, new Pool(1)).containsKey(y)).isEqualTo(batch == BATCH);

        try (var memory = new DeviceMemory(Device.CPU)) {
            graph.parameters().forEach(p -> memory.put(p.name(), gaussian(random, p.shape())));
            var results = new TreeMap<String, Array>();
            try (var program = new TorchProgram(plan, memory)) {
                results.put(
                        "y",
                        program.forward(Map.of("x", Feed.of(gaussian(random, shape.with(0, IMAGES)))))
                                .get("y"));
                program.backward(1);
            }
            results.putAll(memory.fetchAll());
            plan.trained().forEach(p -> results.put("the gradient of " + p.name(), memory.fetchGradient(p.name())));
            return results;
        }
    }
}
