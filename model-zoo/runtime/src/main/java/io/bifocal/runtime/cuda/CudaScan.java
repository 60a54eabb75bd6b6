package io.bifocal.runtime.cuda;

import static io.bifocal.runtime.cuda.Launcher.Grid.WARP;

import io.bifocal.data.BadInputException;
import io.bifocal.runtime.cuda.Context.Span;
import io.bifocal.runtime.cuda.Launcher.Grid;
import io.bifocal.runtime.scan.ScanKernel;
import io.bifocal.runtime.scan.ScanOperands;
import io.bifocal.runtime.scan.ScanSize;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.LongStream;

/** The scan on a GPU, parallel along the sequence as scan.cuh tells. Its weights and states are always float32. */
public final class CudaScan implements ScanKernel {
    private static final int TILE = 16;
    private static final int MAX_CHUNK_TILES = 16;
    private static final int MAX_WARPS = 4;
    private static final int SHARED_BYTES = 48 * 1024;

    /** Chunks grow only while there are this many warps. It is fixed, since it decides the order of sums. */
    private static final int ENOUGH_WARPS = 4096;

    private final Context context;
    private final boolean bfloat16;
    private final IdentityHashMap<int[][], Long> tables = new IdentityHashMap<>();

    /** {@code bfloat16} is the type of u, the selection, y and their gradients. */
    public CudaScan(Context context, boolean bfloat16) {
        this.context = context;
        this.bfloat16 = bfloat16;
    }

    /** One image alone has the most chunks. */
    @Override
    public long savedFloats(ScanSize size) {
        return Tiling.of(size.withBatch(1)).stateFloats();
    }

    @Override
    public void forward(ScanSize size, ScanOperands operands, MemorySegment y, MemorySegment saved) {
        var tiling = Tiling.of(size);
        CudaSource source = source("scan_forward.cu", tiling);
        long bySlot = bySlot(size);
        long[] arguments = arguments(tiling, operands, saved.address(), bySlot);
        if (tiling.chunks > 1) {
            context.launch(source, "summarise", tiling.grid(), arguments);
            context.launch(source, "carry", tiling.carryGrid(), arguments);
        }
        context.launch(source, "forward", tiling.grid(), arguments);
        context.merge(bySlot, bfloat16, size.slots(), elements(size), y.address(), bfloat16);
    }

    @Override
    public void backward(
            ScanSize size, ScanOperands operands, MemorySegment saved, MemorySegment dy, ScanOperands gradients) {
        var tiling = Tiling.of(size);
        CudaSource source = source("scan_backward.cu", tiling);
        long rows = (long) size.slots() * size.channels();
        long selectionFloats = (long) size.batch() * size.tokens() * size.slots() * size.selection();
        long chunks = size.batch() * tiling.chunks;
        long bySlot = bySlot(size);
        long selections = context.floats(tiling.channelBlocks() * selectionFloats);
        long weights = context.floats(chunks * rows * (size.rank() + size.states() + 2));
        long[] arguments = arguments(
                tiling,
                operands,
                saved.address(),
                bySlot,
                dy.address(),
                context.floats(size.batch() * tiling.stateFloats()),
                context.floats(size.batch() * tiling.tiles * size.states() * rows),
                selections,
                weights);
        context.launch(source, "recall", tiling.grid(), arguments);
        if (tiling.chunks > 1) {
            context.launch(source, "carry_back", tiling.carryGrid(), arguments);
        }
        context.launch(source, "backward", tiling.grid(), arguments);
        context.merge(
                bySlot, bfloat16, size.slots(), elements(size), gradients.u().address(), bfloat16);
        context.merge(
                selections,
                false,
                tiling.channelBlocks(),
                selectionFloats,
                gradients.selection().address(),
                bfloat16);
        context.total(
                weights,
                chunks,
                List.of(
                        new Span(gradients.stepWeight().address(), rows * size.rank()),
                        new Span(gradients.stepBias().address(), rows),
                        new Span(gradients.logDecay().address(), rows * size.states()),
                        new Span(gradients.skip().address(), rows)));
    }

    /** How a scan is dealt out: tokens to tiles, tiles to chunks, and channels to blocks of {@code warps}. */
    private record Tiling(ScanSize size, long tiles, long chunkTiles, long chunks, int warps) {
        static Tiling of(ScanSize size) {
            // A block holds one tile of the selection, and one of its gradient for each warp.
            int fitting = (SHARED_BYTES / Float.BYTES / size.selection() - (TILE + 4)) / (TILE + 1);
            if (fitting < 1) {
                throw new BadInputException("On a GPU a scan's rank plus twice its states can be at most %d, not %d."
                        .formatted(SHARED_BYTES / Float.BYTES / (2 * TILE + 5), size.selection()));
            }
            long across = Math.ceilDiv(size.channels(), WARP);
            long warps = Math.ceilDiv(across, Math.ceilDiv(across, Math.min(fitting, MAX_WARPS)));
            long tiles = Math.ceilDiv(size.tokens(), TILE);
            long chunkTiles =
                    Math.clamp(tiles * across * size.slots() * size.batch() / ENOUGH_WARPS, 1, MAX_CHUNK_TILES);
            return new Tiling(size, tiles, chunkTiles, Math.ceilDiv(tiles, chunkTiles), (int) warps);
        }

        long channelBlocks() {
            return Math.ceilDiv(size.channels(), warps * WARP);
        }

        /** Per image. */
        long stateFloats() {
            return size.slots() * chunks * (size.states() + 1) * size.channels();
        }

        Grid grid() {
            return new Grid(chunks * channelBlocks(), size.slots(), size.batch(), warps * WARP);
        }

        Grid carryGrid() {
            int threads = WARP * Math.clamp(chunks / 8, 1, WARP);
            return new Grid(Math.ceilDiv(size.states() * size.channels(), WARP), size.slots(), size.batch(), threads);
        }
    }

    private CudaSource source(String file, Tiling tiling) {
        return CudaSource.of("scan.cuh", file)
                .define("T", CudaSource.type(bfloat16))
                .define("RANK", tiling.size.rank())
                .define("STATES", tiling.size.states())
                .define("THREADS", tiling.warps * WARP);
    }

    private long[] arguments(Tiling tiling, ScanOperands in, long... memory) {
        LongStream problem = LongStream.of(
                in.u().address(),
                in.selection().address(),
                in.stepWeight().address(),
                in.stepBias().address(),
                in.logDecay().address(),
                in.skip().address(),
                tables.computeIfAbsent(tiling.size.orders(), _ -> uploadOrders(tiling)),
                tiling.size.tokens(),
                tiling.size.channels(),
                tiling.tiles,
                tiling.chunkTiles,
                tiling.chunks);
        return LongStream.concat(problem, LongStream.of(memory)).toArray();
    }

    private long uploadOrders(Tiling tiling) {
        int padded = Math.toIntExact(tiling.tiles * TILE);
        var table = new int[tiling.size.slots() * padded];
        Arrays.fill(table, -1);
        for (int slot = 0; slot < tiling.size.slots(); slot++) {
            System.arraycopy(tiling.size.orders()[slot], 0, table, slot * padded, tiling.size.tokens());
        }
        return context.workspace().constant(table);
    }

    private long bySlot(ScanSize size) {
        return context.workspace().scratch(size.slots() * elements(size) * (bfloat16 ? 2 : 4));
    }

    private static long elements(ScanSize size) {
        return (long) size.batch() * size.tokens() * size.channels();
    }
}
