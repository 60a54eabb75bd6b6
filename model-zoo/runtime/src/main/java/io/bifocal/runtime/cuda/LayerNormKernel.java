package io.bifocal.runtime.cuda;

import io.bifocal.graph.Norm;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.cuda.Context.Span;
import io.bifocal.runtime.cuda.Launcher.Grid;
import io.bifocal.runtime.kernel.Buffer;
import io.bifocal.runtime.kernel.Kernel;
import java.util.List;

/** Layer norm with several rows to a block. libtorch gives each row a block, which a narrow map leaves mostly idle. */
record LayerNormKernel(Context context, Norm.LayerNorm op, List<Tensor> operands) implements Kernel {
    /** A row must fit in the registers of one warp. */
    static boolean takes(Tensor node) {
        return node.channels() <= 1024;
    }

    @Override
    public void forward(List<Buffer> in, Buffer saved, Buffer y) {
        var columns = Columns.of(in.getFirst(), y, 8);
        launch("forward", columns, columns.grid(1), in, y, 0, 0);
    }

    @Override
    public void backward(List<Buffer> in, Buffer saved, Buffer dy, List<Buffer> gradients) {
        var columns = Columns.of(in.getFirst(), dy, 8);
        Grid grid = columns.summingGrid(1);
        long byBlock = context.floats(grid.x() * 2 * columns.channels());
        launch("backward", columns, grid, in, gradients.getFirst(), dy.address(), byBlock);
        context.total(byBlock, grid.x(), List.of(Span.of(gradients.get(1)), Span.of(gradients.get(2))));
    }

    private void launch(
            String function, Columns columns, Grid grid, List<Buffer> in, Buffer result, long dy, long sums) {
        context.launch(
                columns.source("layer_norm.cu", null)
                        .define("PACKS", columns.across())
                        .define("EPSILON", CudaSource.literal(op.epsilon())),
                function,
                grid,
                columns.rows(),
                columns.channels(),
                in.get(0).address(),
                in.get(1).address(),
                in.get(2).address(),
                result.address(),
                dy,
                sums);
    }
}
