package io.bifocal.runtime.cuda;

import static io.bifocal.runtime.cuda.Launcher.Grid.WARP;

import io.bifocal.runtime.cuda.Launcher.Grid;
import io.bifocal.runtime.kernel.Buffer;
import java.util.List;
import java.util.stream.LongStream;

/** Where kernels run, and the two sums with which they gather their blocks' results in a fixed order. */
public record Context(Launcher launcher, Workspace workspace) {
    /** Floats at an address. */
    record Span(long address, long length) {
        static Span of(Buffer buffer) {
            return new Span(buffer.address(), buffer.size());
        }
    }

    void launch(CudaSource source, String function, Grid grid, long... arguments) {
        launcher.launch(source, function, grid, arguments);
    }

    long floats(long count) {
        return workspace.scratch(count * Float.BYTES);
    }

    /** Adds up a few rows. */
    void merge(long parts, boolean partsInBfloat16, long rows, long columns, long result, boolean bfloat16) {
        int width = Columns.widest(columns, 8);
        var source = CudaSource.of("merge.cu")
                .define("PART", CudaSource.type(partsInBfloat16))
                .define("T", CudaSource.type(bfloat16))
                .define("WIDTH", width);
        launch(source, "merge", Grid.over(columns / width), parts, result, rows, columns);
    }

    /** Adds up many rows of floats, each of which is the results one after another. */
    void total(long parts, long rows, List<Span> results) {
        long columns = results.stream().mapToLong(Span::length).sum();
        launch(
                CudaSource.of("total.cu").define("RESULTS", results.size()),
                "total",
                new Grid(Math.ceilDiv(columns, WARP), 1, 1, WARP * Math.clamp(rows / 4, 1, WARP)),
                LongStream.concat(
                                LongStream.of(parts, rows, columns),
                                results.stream().flatMapToLong(span -> LongStream.of(span.address, span.length)))
                        .toArray());
    }
}
