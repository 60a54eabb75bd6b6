package io.bifocal.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.bifocal.graph.Array;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.torch.DeviceMemory;
import io.bifocal.runtime.torch.Precision;
import io.bifocal.runtime.torch.TorchProgram;
import java.util.Map;
import java.util.function.Function;

/** A plan with its weights on a device. */
record Session(Plan plan, DeviceMemory memory, TorchProgram program) implements AutoCloseable {
    static final Device DEVICE = new Device(System.getenv().getOrDefault("BIFOCAL_WORKER_DEVICE", "cpu"));

    static Session of(Plan plan, Function<Parameter, Array> weights, Device device, Precision precision) {
        var memory = new DeviceMemory(device);
        plan.sources(Parameter.class).parallelStream()
                .collect(toMap(Parameter::name, weights))
                .forEach(memory::put);
        return new Session(plan, memory, new TorchProgram(plan, memory, precision));
    }

    /** ‖actual − expected‖ / ‖expected‖ over all the expected arrays together. */
    static double error(Map<String, Array> actual, Map<String, Array> expected) {
        double difference = 0;
        double norm = 0;
        for (var entry : expected.entrySet()) {
            float[] wanted = entry.getValue().values();
            float[] found = requireNonNull(actual.get(entry.getKey())).values();
            for (int i = 0; i < wanted.length; i++) {
                difference += Math.pow((double) found[i] - wanted[i], 2);
                norm += Math.pow(wanted[i], 2);
            }
        }
        return Math.sqrt(difference / norm);
    }

    /** Forward, and backward too if the plan has a loss. */
    Map<String, Array> run(Map<String, Feed> feeds) {
        Map<String, Array> outputs = program.forward(feeds);
        if (plan.loss() != null) {
            program.backward(1);
        }
        return outputs;
    }

    Map<String, Array> gradients() {
        return plan.trained().stream().map(Parameter::name).collect(toMap(name -> name, memory::fetchGradient));
    }

    @Override
    public void close() {
        program.close();
        memory.close();
    }
}
