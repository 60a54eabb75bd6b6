package io.bifocal.runtime.cuda;

import io.bifocal.graph.Elementwise;
import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Norm;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Product;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.kernel.Kernel;
import io.bifocal.runtime.kernel.Readers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses the parts of a plan that this package's kernels run faster than libtorch's operators would. */
public final class Fusion {
    private static final int MAX_OPERANDS = 12;

    private final Plan plan;
    private final Predicate<Tensor> varies;
    private final Context context;
    private final Readers readers;
    private final Map<Tensor, Kernel> kernels = new HashMap<>();

    /** The nodes that no kernel has taken yet. */
    private final Set<Tensor> free = new HashSet<>();

    private Fusion(Plan plan, Predicate<Tensor> varies, Context context) {
        this.varies = varies;
        this.plan = plan;
        this.context = context;
        readers = new Readers(plan);
    }

    /** Each kernel under the value that it makes. Only nodes that {@code varies} from run to run go into one. */
    public static Map<Tensor, Kernel> kernels(Plan plan, Predicate<Tensor> varies, Context context) {
        var fusion = new Fusion(plan, varies, context);
        List<Tensor> nodes = plan.nodes().stream().filter(varies).toList();
        fusion.free.addAll(nodes);
        nodes.forEach(fusion::takeLayer);
        nodes.reversed().forEach(fusion::takeElementwise);
        return fusion.kernels;
    }

    private void takeLayer(Tensor node) {
        Unary activation = readers.activation(node);
        switch (node.op()) {
            case Norm.LayerNorm op
            when LayerNormKernel.takes(node) -> take(node, null, new LayerNormKernel(context, op, node.operands()));
            case Norm.BatchNorm op
            when op.training() -> take(node, activation, new BatchNormKernel(context, op, activation, node.operands()));
            case Product.Conv op
            when DepthwiseKernel.takes(node, op) ->
                take(node, activation, new DepthwiseKernel(context, activation, node.operands()));
            default -> {}
        }
    }

    private void take(Tensor node, @Nullable Unary activation, Kernel kernel) {
        Tensor result = activation == null ? node : readers.of(node).getFirst();
        free.remove(result);
        kernels.put(result, kernel);
    }

    /** Grows a group back from its result, over the values that nothing else reads. */
    private void takeElementwise(Tensor result) {
        if (!fusible(result)) {
            return;
        }
        var group = new ArrayList<>(List.of(result));
        var candidates = new TreeSet<>(Comparator.comparingInt(Tensor::id));
        candidates.addAll(result.operands());
        while (!candidates.isEmpty() && new Formula(plan, group).operands().size() < MAX_OPERANDS) {
            Tensor node = candidates.removeLast();
            // Each operand's gradient is written in the result's shape, so a small value is better differentiated
            // apart.
            if (fusible(node)
                    && !readers.isOutput(node)
                    && group.containsAll(readers.of(node))
                    && (node.shape().equals(result.shape()) || !plan.hasGradient(node))) {
                group.addFirst(node);
                candidates.addAll(node.operands());
            }
        }
        // libtorch is as fast for one operator, except that it broadcasts element by element.
        var formula = new Formula(plan, group);
        boolean broadcasts =
                formula.operands().stream().anyMatch(operand -> !operand.shape().equals(result.shape()));
        if (group.size() > 1 || broadcasts) {
            group.forEach(free::remove);
            kernels.put(result, new PointwiseKernel(context, formula));
        }
    }

    /** A scalar that is worked out from constants alone stays on the host, where no kernel can read it. */
    private boolean fusible(Tensor node) {
        return node.op() instanceof Elementwise
                && free.contains(node)
                && node.shape().rank() > 0
                && node.operands().stream()
                        .allMatch(x -> x.shape().rank() > 0 || x.operands().isEmpty() || varies.test(x));
    }
}
