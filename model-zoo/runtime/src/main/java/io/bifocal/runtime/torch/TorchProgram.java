package io.bifocal.runtime.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import io.bifocal.graph.Array;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Source;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.cuda.Launcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan that runs on libtorch. It finds each parameter in a {@link DeviceMemory} under its name, and takes those that
 * do not train as they are when it is made. Use it from one thread at a time.
 */
public final class TorchProgram implements AutoCloseable {
    private final List<Source.Input> inputs;
    private final List<String> outputs;
    private final DeviceMemory memory;
    private final CompiledPlan compiled;
    private final @Nullable Replay replay;

    /** Trains in mixed precision on a GPU that has bfloat16. Everything else is float32. */
    public TorchProgram(Plan plan, DeviceMemory memory) {
        this(plan, memory, plan.loss() == null ? Precision.FLOAT32 : memory.trainingPrecision());
    }

    public TorchProgram(Plan plan, DeviceMemory memory, Precision precision) {
        this(plan, memory, precision, memory.launcher());
    }

    TorchProgram(Plan plan, DeviceMemory memory, Precision precision, @Nullable Launcher launcher) {
        this.memory = memory;
        inputs = plan.sources(Source.Input.class);
        outputs = List.copyOf(plan.outputs().keySet());
        compiled = memory.onDevice(() -> new CompiledPlan(plan, memory, precision, launcher));
        TorchGpu gpu = memory.gpu();
        replay = gpu == null ? null : new Replay(compiled, memory, gpu);
    }

    static DataType type(Source.Input input) {
        return input.bytes() ? DataType.UINT8 : DataType.FLOAT32;
    }

    /** The plan's outputs. */
    public Map<String, Array> forward(Map<String, Feed> feeds) {
        if (replay != null) {
            return memory.onDevice(() -> download(replay.forward(inputs, feeds)));
        }
        try (var arguments = new NDList()) {
            inputs.forEach(input -> arguments.add(memory.upload(Feed.find(feeds, input), type(input))));
            try (NDList results = compiled.forward(arguments)) {
                return download(results);
            }
        }
    }

    /** After {@link #forward}: adds the gradient of {@code factor} × loss to that of each parameter that trains. */
    public void backward(double factor) {
        if (replay != null) {
            replay.backward((float) factor);
            return;
        }
        try (NDArray seed = memory.upload(Array.scalar(factor))) {
            compiled.backward(seed);
        }
    }

    @Override
    public void close() {
        if (replay != null) {
            replay.close();
        }
        compiled.close();
    }

    private Map<String, Array> download(NDList results) {
        var arrays = new LinkedHashMap<String, Array>();
        outputs.forEach(name -> arrays.put(name, memory.download(results.get(arrays.size()))));
        return arrays;
    }
}
