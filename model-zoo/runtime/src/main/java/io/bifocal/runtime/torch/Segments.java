package io.bifocal.runtime.torch;

import io.bifocal.graph.Plan;
import io.bifocal.graph.Scan;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A plan cut at its scans. A scan belongs to the segment that makes its operands, and runs between that one and the
 * next. Every value is made as early as it can be, so independent scans share a cut.
 */
final class Segments {
    private final Plan plan;
    private final int[] segment;
    private final int[] lastUse;
    private final BitSet gradientFromLater = new BitSet();
    private final int count;

    Segments(Plan plan) {
        this.plan = plan;
        segment = new int[plan.nodes().getLast().id() + 1];
        for (Tensor node : plan.nodes()) {
            segment[node.id()] =
                    node.operands().stream().mapToInt(this::readyIn).max().orElse(0);
        }
        count = 1
                + plan.outputs().values().stream().mapToInt(this::readyIn).max().orElseThrow();
        deferWorkOnWeights();
        lastUse = segment.clone();
        plan.nodes()
                .forEach(node -> node.operands().forEach(operand -> use(operand, of(node), plan.hasGradient(node))));
        plan.outputs().values().forEach(output -> use(output, count - 1, output.equals(plan.loss())));
    }

    /** Whether a value is there for the program's whole life. */
    static boolean bound(Tensor node) {
        return node.op() instanceof Source.Parameter || node.op() instanceof Source.Constant;
    }

    int count() {
        return count;
    }

    int of(Tensor node) {
        return segment[node.id()];
    }

    List<Tensor> nodes(int index) {
        return plan.nodes().stream()
                .filter(node -> of(node) == index && !bound(node))
                .toList();
    }

    /** Those that run after this segment. */
    List<Tensor> scans(int index) {
        return nodes(index).stream().filter(node -> node.op() instanceof Scan).toList();
    }

    /** The last segment that reads a value. */
    int lastUse(Tensor node) {
        return lastUse[node.id()];
    }

    /** Whether a later segment sends a gradient back to this value. */
    boolean gradientFromLater(Tensor node) {
        return gradientFromLater.get(node.id());
    }

    private int readyIn(Tensor node) {
        return of(node) + (node.op() instanceof Scan ? 1 : 0);
    }

    /** A reshaped weight waits for its first reader, so that it need not cross the cuts before. */
    private void deferWorkOnWeights() {
        var firstUse = new int[segment.length];
        Arrays.fill(firstUse, count - 1);
        for (Tensor node : plan.nodes().reversed()) {
            if (!(node.op() instanceof Source || node.op() instanceof Scan)
                    && node.operands().stream().allMatch(Segments::bound)) {
                segment[node.id()] = firstUse[node.id()];
            }
            node.operands().forEach(operand -> firstUse[operand.id()] = Math.min(firstUse[operand.id()], of(node)));
        }
    }

    private void use(Tensor value, int index, boolean withGradient) {
        lastUse[value.id()] = Math.max(lastUse(value), index);
        if (withGradient && plan.hasGradient(value) && index > of(value)) {
            gradientFromLater.set(value.id());
        }
    }
}
