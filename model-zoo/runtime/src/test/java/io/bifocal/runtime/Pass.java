package io.bifocal.runtime;

import io.bifocal.graph.Array;
import io.bifocal.graph.Plan;
import io.bifocal.runtime.torch.DeviceMemory;
import io.bifocal.runtime.torch.TorchProgram;
import java.util.Map;
import java.util.TreeMap;

/** One pass of a plan on libtorch, for comparing with another implementation. */
public final class Pass {
    public static final String GRADIENT = "grad.";

    private Pass() {}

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
