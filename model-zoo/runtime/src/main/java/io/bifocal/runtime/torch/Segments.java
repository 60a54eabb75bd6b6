package io.bifocal.runtime.torch;

import static java.util.Objects.requireNonNull;

import io.bifocal.graph.Plan;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.kernel.Kernel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A plan cut at its kernels. A kernel belongs to the segment that makes its operands, and runs after it. Every value is
 * made as early as it can be, so independent kernels share a cut.
 *
 * <p>Segments take turns among lanes, which a GPU runs side by side. Each image starts a lane of its own, and a value
 * stays on the lane of its first operand.
 */
final class Segments {
    private final Map<Tensor, Kernel> kernels;
    private final int lanes;
    private final List<List<Tensor>> segments = new ArrayList<>();
    private final Map<Tensor, Integer> segment = new HashMap<>();
    private final Map<Tensor, Integer> lastUse = new HashMap<>();
    private final BitSet roots = new BitSet();
    private int images;

    /** Leaves out what is {@code bound}, and what only a kernel computes on its way. */
    Segments(Plan plan, Predicate<Tensor> bound, Map<Tensor, Kernel> kernels, int lanes) {
        this.kernels = kernels;
        this.lanes = lanes;
        var needed = new BitSet();
        plan.outputs().values().forEach(output -> needed.set(output.id()));
        for (Tensor node : plan.nodes().reversed()) {
            if (needed.get(node.id())) {
                operands(node).forEach(operand -> needed.set(operand.id()));
            }
        }
        for (Tensor node : plan.nodes()) {
            if (needed.get(node.id()) && !bound.test(node)) {
                place(node, plan);
            }
        }
        plan.outputs().values().forEach(output -> lastUse.put(output, count()));
        if (plan.loss() != null) {
            roots.set(plan.loss().id(), plan.hasGradient(plan.loss()));
        }
    }

    int count() {
        return segments.size();
    }

    int lane(int index) {
        return index % lanes;
    }

    int of(Tensor node) {
        return requireNonNull(segment.get(node));
    }

    List<Tensor> nodes(int index) {
        return segments.get(index);
    }

    /** What makes a value, or null if libtorch does. */
    @Nullable
    Kernel kernel(Tensor node) {
        return kernels.get(node);
    }

    /** The last segment that reads a value; {@link #count} for an output. */
    int lastUse(Tensor node) {
        return requireNonNull(lastUse.get(node));
    }

    /** Whether libtorch makes this value, and its gradient comes from beyond its segment's autograd graph. */
    boolean root(Tensor node) {
        return roots.get(node.id()) && kernel(node) == null;
    }

    private void place(Tensor node, Plan plan) {
        List<Tensor> operands =
                operands(node).stream().filter(segment::containsKey).toList();
        int lane = operands.isEmpty() ? startingLane(node) : lane(of(operands.getFirst()));
        int ready = operands.stream()
                .mapToInt(operand -> of(operand) + (kernel(operand) == null ? 0 : 1))
                .max()
                .orElse(0);
        int index = ready + Math.floorMod(lane - ready, lanes);
        while (count() <= index) {
            segments.add(new ArrayList<>());
        }
        nodes(index).add(node);
        segment.put(node, index);
        lastUse.put(node, index);
        for (Tensor operand : operands) {
            lastUse.merge(operand, index, Math::max);
            if (plan.hasGradient(node) && plan.hasGradient(operand) && (index > of(operand) || kernel(node) != null)) {
                roots.set(operand.id());
            }
        }
    }

    private int startingLane(Tensor node) {
        return node.op() instanceof Source.Input input && input.bytes() ? lane(images++) : 0;
    }

    private List<Tensor> operands(Tensor node) {
        Kernel kernel = kernel(node);
        return kernel == null ? node.operands() : kernel.operands();
    }
}
