package io.bifocal.runtime.torch;

import io.bifocal.data.Batch;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Source;
import io.bifocal.models.Model;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Predictor;
import io.bifocal.runtime.Weights;
import java.util.Map;

/** A model with its weights on libtorch. */
public final class TorchPredictor implements Predictor {
    private final int side;
    private final DeviceMemory memory;
    private final TorchProgram program;

    /** In float32, which is what an exported model computes. */
    public TorchPredictor(Model model, Weights weights, int side, Device device) {
        this(model, weights, side, device, Precision.FLOAT32);
    }

    public TorchPredictor(Model model, Weights weights, int side, Device device, Precision precision) {
        this.side = side;
        Plan plan = Plan.of(model.forward(Graph.forInference(), side, side).outputs());
        memory = new DeviceMemory(device);
        try {
            plan.sources(Source.Parameter.class)
                    .forEach(parameter -> memory.put(parameter.name(), weights.get(parameter)));
            program = new TorchProgram(plan, memory, precision);
        } catch (RuntimeException e) {
            memory.close();
            throw e;
        }
    }

    @Override
    public int side() {
        return side;
    }

    @Override
    public Map<String, Array> predict(Batch batch) {
        return program.forward(Feed.of(batch));
    }

    @Override
    public void close() {
        program.close();
        memory.close();
    }
}
