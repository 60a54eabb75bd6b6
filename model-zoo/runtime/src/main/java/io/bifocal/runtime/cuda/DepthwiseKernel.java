package io.bifocal.runtime.cuda;

import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Product;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.cuda.Context.Span;
import io.bifocal.runtime.cuda.Launcher.Grid;
import io.bifocal.runtime.kernel.Buffer;
import io.bifocal.runtime.kernel.Kernel;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A small depthwise convolution with its bias and the activation after it. */
record DepthwiseKernel(Context context, @Nullable Unary activation, List<Tensor> operands) implements Kernel {
    /** A thread holds a pack's taps, and their gradients, in registers. */
    private static final int MAX_TAPS = 9;

    private static final int MAX_WIDTH = 4;

    static boolean takes(Tensor node, Product.Conv op) {
        Shape weight = node.operands().get(1).shape();
        return op.groups() == node.channels()
                && op.stride() == 1
                && node.shape().equals(node.operands().getFirst().shape())
                && weight.slice(1, 4).size() <= MAX_TAPS;
    }

    @Override
    public void forward(List<Buffer> in, Buffer saved, Buffer y) {
        var columns = Columns.of(in.getFirst(), y, MAX_WIDTH);
        launch("forward", columns, columns.grid(columns.across()), in, y.address());
    }

    @Override
    public void backward(List<Buffer> in, Buffer saved, Buffer dy, List<Buffer> gradients) {
        var columns = Columns.of(in.getFirst(), dy, MAX_WIDTH);
        Grid summing = columns.summingGrid(columns.across());
        long dz = context.workspace().scratch(dy.size() * dy.elementBytes());
        long byBlock = context.floats(summing.x() * (in.get(1).size() + columns.channels()));
        long[] memory = {gradients.getFirst().address(), dy.address(), dz, byBlock};
        launch("backward_weights", columns, summing, in, memory);
        launch("backward", columns, columns.grid(columns.across()), in, memory);
        long bias = in.size() > 2 ? gradients.get(2).address() : context.floats(columns.channels());
        context.total(byBlock, summing.x(), List.of(Span.of(gradients.get(1)), new Span(bias, columns.channels())));
    }

    private void launch(String function, Columns columns, Grid grid, List<Buffer> in, long... memory) {
        Tensor x = operands.getFirst();
        Shape weight = operands.get(1).shape();
        LongStream problem = LongStream.of(
                columns.rows(),
                columns.channels(),
                x.height(),
                x.width(),
                in.get(0).address(),
                in.get(1).address(),
                in.size() > 2 ? in.get(2).address() : 0);
        context.launch(
                columns.source("depthwise.cu", activation)
                        .define("TAPS_DOWN", weight.get(2))
                        .define("TAPS_ACROSS", weight.get(3)),
                function,
                grid,
                LongStream.concat(problem, LongStream.of(memory)).toArray());
    }
}
