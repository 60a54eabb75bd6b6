package io.bifocal.runtime.torch;

import static io.bifocal.graph.Shape.BATCH;
import static java.util.Objects.requireNonNull;

import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Conv;
import io.bifocal.models.layers.Layers;
import io.bifocal.models.layers.Selection;
import io.bifocal.models.layers.Sensors;
import io.bifocal.models.layers.Streams;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Weights;
import io.bifocal.runtime.cuda.Launcher;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Trains a small network that uses every kind of kernel and both lanes, and compares its results with the CPU's. */
final class GpuCheck {
    private static final Shape MAP = Shape.of(BATCH, 9, 11, 3);
    private static final int IMAGES = 2;

    private final Graph graph = Graph.forTraining(List.of());
    private final Plan plan;
    private final Map<String, Feed> feeds = new HashMap<>();

    GpuCheck() {
        var random = new SplittableRandom(1);
        var images = Streams.of(Sensors.BOTH, sensor -> {
            var pixels = new byte[IMAGES * (int) MAP.size()];
            random.nextBytes(pixels);
            feeds.put(sensor.toString(), new Feed(MAP.with(0, IMAGES), MemorySegment.ofArray(pixels)));
            return graph.byteInput(sensor.toString(), MAP).sub(128).div(64);
        });
        Streams<Tensor> maps = images.map(
                (sensor, x) -> Conv.kernel(3).bias(false).apply(graph.root().at(sensor, "conv"), x, 40));
        Tensor y = maps.map((sensor, x) -> block(graph.root().at(sensor), x, maps.get(sensor.other())))
                .reduce(Tensor::add);
        plan = Plan.differentiating("loss", Map.of("y", y, "loss", y.square().mean()));
    }

    static void run(Supplier<DeviceMemory> gpu) {
        var check = new GpuCheck();
        for (Precision precision : Precision.values()) {
            try (DeviceMemory memory = gpu.get()) {
                if (precision == Precision.FLOAT32 || precision == memory.trainingPrecision()) {
                    check.compare(memory, precision, memory.launcher());
                }
            }
        }
    }

    /** Throws if anything differs by more than rounding explains. */
    void compare(DeviceMemory memory, Precision precision, @Nullable Launcher launcher) {
        Map<String, Array> actual = results(memory, precision, launcher);
        try (var cpu = new DeviceMemory(Device.CPU)) {
            results(cpu, Precision.FLOAT32, null).forEach((name, expected) -> {
                double error = relativeError(requireNonNull(actual.get(name)).values(), expected.values());
                if (!(error < (precision == Precision.FLOAT32 ? 1e-3 : 0.1))) {
                    throw new IllegalStateException(
                            "%s fails its check against the CPU: in %s precision, %s is off by %.2g of its size. Check the card and its driver."
                                    .formatted(memory.device(), precision, name, error));
                }
            });
        }
    }

    private static Tensor block(Scope scope, Tensor x, Tensor other) {
        Tensor normal = Layers.batchNorm(scope.at("bn"), x, 1e-3, 0.03).silu();
        Tensor u = Conv.kernel(3).depthwise(scope.at("depthwise"), normal).silu();
        Tensor scanned = Selection.of(scope.at("scan"), u, 40, 2).scan(Selection.SS2D);
        return Layers.layerNorm(scope.at("norm"), scanned).mul(other.sigmoid()).add(u);
    }

    /** After two runs, of which a GPU launches the first directly and replays the second. */
    private Map<String, Array> results(DeviceMemory memory, Precision precision, @Nullable Launcher launcher) {
        Weights.initial(graph, 1).arrays().forEach(memory::put);
        var results = new TreeMap<String, Array>();
        try (var program = new TorchProgram(plan, memory, precision, launcher)) {
            for (double factor : new double[] {1, 2}) {
                results.putAll(program.forward(feeds));
                program.backward(factor);
            }
        }
        results.putAll(memory.fetchAll());
        plan.trained().forEach(p -> results.put("the gradient of " + p.name(), memory.fetchGradient(p.name())));
        return results;
    }

    private static double relativeError(float[] actual, float[] expected) {
        double difference = 0;
        double norm = Double.MIN_NORMAL;
        for (int i = 0; i < expected.length; i++) {
            difference += Math.pow((double) actual[i] - expected[i], 2);
            norm += Math.pow(expected[i], 2);
        }
        return Math.sqrt(difference / norm);
    }
}
