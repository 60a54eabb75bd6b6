package io.bifocal.runtime.torch;

import static java.util.Objects.requireNonNull;

import io.bifocal.graph.Norm;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Product;
import io.bifocal.graph.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Rewrites a plan for inference: a batch norm becomes work on its convolution's weights, which is done only once. */
final class Folding {
    private Folding() {}

    /**
     * Adds the new nodes to the plan's graph. With {@code biasApart}, a dense convolution's bias becomes an addition,
     * which can then join the activation in one kernel.
     */
    static Plan apply(Plan plan, boolean biasApart) {
        Plan folded = rewrite(plan, Folding::foldNorm);
        return biasApart ? rewrite(folded, Folding::splitBias) : folded;
    }

    private static Tensor foldNorm(Tensor node) {
        if (!(node.op() instanceof Norm.BatchNorm norm
                && !norm.training()
                && node.operands().getFirst().op() instanceof Product.Conv conv)) {
            return node;
        }
        List<Tensor> statistics = node.operands();
        List<Tensor> in = statistics.getFirst().operands();
        Tensor gain =
                statistics.get(1).div(statistics.get(4).add(norm.epsilon()).sqrt());
        Tensor mean = in.size() > 2 ? statistics.get(3).sub(in.get(2)) : statistics.get(3);
        Tensor weight = in.get(1).mul(gain.reshape(node.channels(), 1, 1, 1));
        return in.getFirst().apply(conv, weight, statistics.get(2).sub(mean.mul(gain)));
    }

    private static Tensor splitBias(Tensor node) {
        List<Tensor> in = node.operands();
        return node.op() instanceof Product.Conv conv && in.size() > 2 && conv.groups() < node.channels()
                ? in.getFirst().apply(conv, in.get(1)).add(in.get(2))
                : node;
    }

    private static Plan rewrite(Plan plan, UnaryOperator<Tensor> rule) {
        Map<Tensor, Tensor> replaced = new HashMap<>();
        for (Tensor node : plan.nodes()) {
            List<Tensor> operands = node.operands().stream()
                    .map(operand -> requireNonNull(replaced.get(operand)))
                    .toList();
            boolean same = operands.equals(node.operands());
            replaced.put(
                    node, rule.apply(same ? node : node.graph().apply(node.op(), operands.toArray(Tensor[]::new))));
        }
        var outputs = new TreeMap<>(plan.outputs());
        outputs.replaceAll((_, output) -> requireNonNull(replaced.get(output)));
        return Plan.of(outputs);
    }
}
