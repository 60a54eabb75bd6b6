package io.bifocal.runtime;

import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Init;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source.Parameter.Role;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.torch.DeviceMemory;
import io.bifocal.runtime.torch.TorchProgram;
import java.util.Map;
import java.util.TreeMap;

/** One pass of a plan on libtorch, for comparing with another implementation. */
public final class Pass {
    public static final String GRADIENT = "grad.";

    public static final String IDENTITY = "identity";

    private Pass() {}

    /**
     * A batch that gets a gradient. Only parameters do, and they have no batch axis, so the input {@link #IDENTITY}
     * picks each image's row of one.
     */
    public static Tensor variable(Graph graph, String name, Shape shape) {
        int images = shape.get(0);
        int[] lengths = shape.lengths().stream().mapToInt(Integer::intValue).toArray();
        Tensor rows = graph.root().parameter(name, Role.WEIGHT, Init.ZERO, lengths);
        return graph.input(IDENTITY, Shape.of(Shape.BATCH, 1, images))
                .matmul(rows.reshape(images, (int) shape.size() / images))
                .reshape(shape.with(0, Shape.BATCH));
    }

    public static Feed identity(int images) {
        return Feed.of(Array.generate(Shape.of(images, 1, images), i -> i % (images + 1) == 0 ? 1 : 0));
    }

    /** The outputs, and each trained parameter's gradient under {@link #GRADIENT} and its name. */
    public static Map<String, Array> run(Plan plan, Map<String, Array> weights, Map<String, Feed> feeds) {
        try (var memory = new DeviceMemory(Device.CPU)) {
            weights.forEach(memory::put);
            try (var program = new TorchProgram(plan, memory)) {
                var results = new TreeMap<>(program.forward(feeds));
                if (plan.loss() != null) {
                    program.backward(1);
                    plan.trained().forEach(p -> results.put(GRADIENT + p.name(), memory.fetchGradient(p.name())));
                }
                return results;
            }
        }
    }
}
