package io.bifocal.runtime.cpu;

import static io.bifocal.runtime.cpu.Lanes.LANES;

import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Norm;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Product;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.kernel.Kernel;
import io.bifocal.runtime.kernel.Readers;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Chooses the parts of a float32 plan that this package's kernels run faster than libtorch's operators would. */
public final class CpuKernels {
    /** Floats in one image's map. With fewer, leaving libtorch for a kernel costs more than it saves. */
    private static final int LEAST_SIZE = 4096;

    private CpuKernels() {}

    /** Each kernel under the value that it makes. Only nodes that {@code varies} from run to run go into one. */
    public static Map<Tensor, Kernel> of(Plan plan, Predicate<Tensor> varies, Team team) {
        var readers = new Readers(plan);
        var kernels = new HashMap<Tensor, Kernel>();
        for (Tensor node :
                plan.nodes().stream().filter(varies).filter(CpuKernels::fits).toList()) {
            switch (node.op()) {
                case Norm.LayerNorm op -> kernels.put(node, new VectorLayerNorm(team, op, node.operands()));
                case Norm.BatchNorm op
                when op.training() && readers.activation(node) == Unary.SILU ->
                    kernels.put(readers.of(node).getFirst(), new VectorBatchNorm(team, op, node.operands()));
                case Product.Resample op
                when node.operands().getLast().op() instanceof Source.Constant matrix
                        && op.axis() < node.shape().rank() - 1 ->
                    kernels.put(node, new VectorResample(team, node.operands().getFirst(), op.axis(), matrix.array()));
                default -> {}
            }
        }
        return kernels;
    }

    /** No kernel here has a loop for leftover channels. */
    private static boolean fits(Tensor node) {
        Shape shape = node.shape();
        return shape.rank() > 1
                && shape.get(0) == Shape.BATCH
                && shape.slice(1, shape.rank()).size() >= LEAST_SIZE
                && node.channels() % LANES == 0;
    }
}
