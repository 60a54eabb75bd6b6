package io.bifocal.runtime.cuda;

import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Norm;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.cuda.Context.Span;
import io.bifocal.runtime.cuda.Launcher.Grid;
import io.bifocal.runtime.kernel.Buffer;
import io.bifocal.runtime.kernel.Kernel;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Batch norm in training with the activation after it, so that the map between the two is never stored. */
record BatchNormKernel(
        Context context, Norm.BatchNorm op, @Nullable Unary activation, List<Tensor> operands) implements Kernel {
    @Override
    public long savedFloats() {
        return 2L * operands.getFirst().channels();
    }

    @Override
    public void forward(List<Buffer> in, Buffer saved, Buffer y) {
        run(
                "forward",
                Columns.of(in.getFirst(), y, 8),
                in,
                saved,
                List.of(new Span(saved.address(), savedFloats())),
                y);
    }

    @Override
    public void backward(List<Buffer> in, Buffer saved, Buffer dy, List<Buffer> gradients) {
        Buffer scale = gradients.get(1);
        Buffer shift = gradients.get(2);
        List<Span> sums = List.of(Span.of(scale), Span.of(shift));
        run("backward", Columns.of(in.getFirst(), dy, 8), in, saved, sums, gradients.getFirst(), dy, scale, shift);
    }

    private void run(String pass, Columns columns, List<Buffer> in, Buffer saved, List<Span> sums, Buffer... rest) {
        CudaSource source = columns.source("batch_norm.cu", activation)
                .define("EPSILON", CudaSource.literal(op.epsilon()))
                .define("MOMENTUM", CudaSource.literal(op.momentum()));
        Grid summing = columns.summingGrid(columns.across());
        long byBlock = context.floats(summing.x() * 2 * columns.channels());
        long[] arguments = Stream.of(
                        LongStream.of(columns.rows(), columns.channels()),
                        in.stream().mapToLong(Buffer::address),
                        LongStream.of(saved.address(), byBlock),
                        Stream.of(rest).mapToLong(Buffer::address))
                .flatMapToLong(part -> part)
                .toArray();
        context.launch(source, pass + "_sums", summing, arguments);
        context.total(byBlock, summing.x(), sums);
        context.launch(source, pass, columns.grid(columns.across()), arguments);
    }
}
