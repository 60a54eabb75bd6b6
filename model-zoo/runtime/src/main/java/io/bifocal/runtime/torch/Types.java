package io.bifocal.runtime.torch;

import static io.bifocal.runtime.torch.TorchOps.call;

import io.bifocal.graph.Norm;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Product;
import io.bifocal.graph.Reduction.Reduce;
import io.bifocal.graph.Scan;
import io.bifocal.graph.Tensor;
import java.util.BitSet;
import java.util.function.Predicate;

/** Which values of a plan are bfloat16, called low here. The rest are float32. */
final class Types {
    private final BitSet low = new BitSet();

    /** {@code lowScans} is whether the scan kernel takes bfloat16. */
    Types(Plan plan, Precision precision, Predicate<Tensor> varies, boolean lowScans) {
        if (precision == Precision.FLOAT32) {
            return;
        }
        // What comes after the last layer, such as box decoding and the loss, stays float32.
        var feedsLayer = new BitSet();
        for (Tensor node : plan.nodes().reversed()) {
            if (isLayer(node) || feedsLayer.get(node.id())) {
                feedsLayer.set(node.id());
                node.operands().forEach(operand -> feedsLayer.set(operand.id()));
            }
        }
        for (Tensor node : plan.nodes()) {
            boolean wanted = switch (node.op()) {
                case Scan _ -> lowScans;
                case Reduce op when op.kind() != Reduce.Kind.MAX -> false;
                default -> isLayer(node) || node.operands().stream().anyMatch(this::low);
            };
            low.set(node.id(), wanted && feedsLayer.get(node.id()) && varies.test(node));
        }
    }

    /** libtorch's number for a type. */
    static int code(boolean low) {
        return low ? 15 : 6;
    }

    static String cast(String value, boolean fromLow, boolean toLow) {
        return fromLow == toLow ? value : call("to", value, code(toLow));
    }

    boolean low(Tensor node) {
        return low.get(node.id());
    }

    /** The type in which libtorch's operator takes an operand. */
    boolean takesLow(Tensor node, int operand) {
        return switch (node.op()) {
            case Reduce op
            when op.kind() != Reduce.Kind.MAX -> low(node.operands().getFirst());
            case Norm.BatchNorm _ -> operand == 0 && low(node);
            default -> low(node) && node.operands().get(operand).shape().rank() > 0;
        };
    }

    private static boolean isLayer(Tensor node) {
        return node.op() instanceof Product.Linear || node.op() instanceof Product.Conv || node.op() instanceof Scan;
    }
}
