package io.bifocal.runtime.cuda;

import static io.bifocal.runtime.cuda.Launcher.Grid.BLOCK;
import static io.bifocal.runtime.cuda.Launcher.Grid.WARP;

import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.runtime.cuda.Launcher.Grid;
import io.bifocal.runtime.kernel.Buffer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A contiguous map as rows of channels, which {@code lanes} threads read side by side in packs of {@code width}. */
record Columns(String type, long rows, long channels, int width, int lanes) {
    /** A few blocks for each multiprocessor of a large card. It is fixed, since it decides the order of sums. */
    private static final int BLOCKS = 528;

    /** {@code other} is the map that is read beside it, or written. */
    static Columns of(Buffer map, Buffer other, int maxWidth) {
        long channels = map.lengths()[map.lengths().length - 1];
        int width = map.aligned(maxWidth) && other.aligned(maxWidth) ? widest(channels, maxWidth) : 1;
        int lanes = (int) Math.min(Long.highestOneBit(2 * channels / width - 1), WARP);
        return new Columns(CudaSource.type(map.bfloat16()), map.size() / channels, channels, width, lanes);
    }

    /** The largest power of two, up to a limit, that divides a length. */
    static int widest(long length, int limit) {
        return (int) Long.lowestOneBit(length | limit);
    }

    CudaSource source(String file, @Nullable Unary activation) {
        var source = CudaSource.of("columns.cuh", file)
                .define("T", type)
                .define("WIDTH", width)
                .define("LANES", lanes);
        return activation == null
                ? source
                : source.define("ACTIVATION", activation.name().toLowerCase(Locale.ROOT));
    }

    /** How many times the lanes fit across the channels. */
    long across() {
        return Math.ceilDiv(channels, width * lanes);
    }

    /** For a kernel that only maps rows. */
    Grid grid(long across) {
        return grid(across, 1, 4 * BLOCKS);
    }

    /** For a kernel whose blocks each leave sums to be added up. */
    Grid summingGrid(long across) {
        return grid(across, 4, BLOCKS);
    }

    private Grid grid(long across, int rowsEach, int blocks) {
        long down = Math.ceilDiv(rows * lanes, BLOCK * rowsEach);
        return new Grid(Math.min(down, Math.ceilDiv(blocks, across)), across, 1, BLOCK);
    }
}
