package io.bifocal.runtime.kernel;

import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What reads each value of a plan. A kernel can leave a value out of memory only if nothing else needs it. */
public final class Readers {
    private final Plan plan;
    private final Map<Tensor, List<Tensor>> readers = new HashMap<>();

    public Readers(Plan plan) {
        this.plan = plan;
        for (Tensor node : plan.nodes()) {
            node.operands().forEach(operand -> of(operand).add(node));
        }
    }

    public List<Tensor> of(Tensor node) {
        return readers.computeIfAbsent(node, _ -> new ArrayList<>());
    }

    public boolean isOutput(Tensor node) {
        return plan.outputs().containsValue(node);
    }

    /** The activation that alone reads a value, if there is one. */
    public @Nullable Unary activation(Tensor node) {
        List<Tensor> next = of(node);
        return next.size() == 1 && !isOutput(node) && next.getFirst().op() instanceof Unary op && op.differentiable()
                ? op
                : null;
    }
}
