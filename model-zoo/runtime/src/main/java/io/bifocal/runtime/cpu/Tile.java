package io.bifocal.runtime.cpu;

import static io.bifocal.runtime.cpu.Lanes.BYTES;
import static io.bifocal.runtime.cpu.Lanes.LANES;
import static io.bifocal.runtime.cpu.Lanes.all;
import static io.bifocal.runtime.cpu.Lanes.get;
import static io.bifocal.runtime.cpu.Lanes.load;
import static io.bifocal.runtime.cpu.Lanes.log1p;
import static io.bifocal.runtime.cpu.Lanes.positive;
import static io.bifocal.runtime.cpu.Lanes.set;
import static io.bifocal.runtime.cpu.Lanes.store;
import static io.bifocal.runtime.cpu.Lanes.tail;

import io.bifocal.runtime.scan.ScanOperands;
import io.bifocal.runtime.scan.ScanSize;
import java.lang.foreign.Arena;
import jdk.incubator.vector.FloatVector;

/**
 * One thread's window on a scan: some channels of one image, a chunk of tokens at a time, copied into sequence order so
 * that the arithmetic stays in cache whatever the token order. A column is one vector of channels for each token of the
 * chunk. Columns lie outside the heap, where they can be aligned.
 */
final class Tile implements AutoCloseable {
    static final int CHUNK = 64;

    /** From one column to the next. The two extra vectors keep them out of each other's cache sets. */
    static final long COLUMN = (CHUNK + 2L) * BYTES;

    /** In {@link #work}: z, which is the step before its softplus; exp(−|z|); Δ; and Δ·u. */
    static final long RAW = 0;

    static final long TAIL = COLUMN;
    static final long STEP = 2 * COLUMN;
    static final long INPUT = 3 * COLUMN;

    /** The first of the four columns in {@link #work} that are a pass's own. */
    static final long SPARE = 4 * COLUMN;

    private static final Loop<Tile> SELECT = new Loop<>(Tile::select);
    private static final Loop<Tile> PROJECT = new Loop<>(Tile::project);
    private static final Loop<Tile> EXPONENTIATE = new Loop<>(Tile::exponentiate);
    private static final Loop<Tile> SOFTPLUS = new Loop<>(Tile::softplus);
    private static final Loop<Tile> GATHER = new Loop<>(Tile::gatherRows);
    private static final Loop<Tile> SCATTER = new Loop<>(Tile::scatterRows);

    private final Arena arena = Arena.ofConfined();

    final ScanSize size;
    final PackedWeights weights;
    final int firstVector;
    final int vectors;

    /** A column for each vector. */
    final long u;

    /** The columns for the vector in hand. One address serves them all, which spares a loop's registers. */
    final long work = columns(8);

    /** [δ, B, C][token]. */
    final float[] selection;

    int slot;
    int tokens;

    private final ScanOperands operands;
    private final int image;
    private final int channels;
    private int chunk;

    /** The two ends of the copy in hand. */
    private long map;

    private long columns;

    Tile(PackedWeights weights, ScanOperands operands, int image, int part, int parts) {
        this.size = weights.size();
        this.weights = weights;
        this.operands = operands;
        this.image = image;
        firstVector = PackedWeights.vectors(size) * part / parts;
        vectors = PackedWeights.vectors(size) * (part + 1) / parts - firstVector;
        channels = Math.min(vectors * LANES, size.channels() - firstVector * LANES);
        u = columns(vectors);
        selection = new float[CHUNK * size.selection()];
    }

    static int chunks(ScanSize size) {
        return Math.ceilDiv(size.tokens(), CHUNK);
    }

    /** Zeros that last as long as the tile. */
    long columns(int count) {
        return arena.allocate(count * COLUMN, 64).address();
    }

    /** [vector][state][lane]. */
    float[] states() {
        return new float[vectors * size.states() * LANES];
    }

    void moveTo(int newSlot, int newChunk) {
        slot = newSlot;
        chunk = newChunk;
        tokens = Math.min(CHUNK, size.tokens() - chunk * CHUNK);
        gather(operands.u().address(), u);
        SELECT.run(this, 0);
    }

    /** In bytes. */
    long selectionInImage(int token) {
        return ((long) pixel(token) * size.slots() + slot) * size.selection() * Float.BYTES;
    }

    /** Where the states before this chunk lie among the saved ones, in bytes. */
    long savedOffset() {
        long start = (((long) image * size.slots() + slot) * chunks(size) + chunk) * PackedWeights.vectors(size);
        return (start + firstVector) * size.states() * BYTES;
    }

    void gather(long fromMap, long toColumns) {
        map = fromMap;
        columns = toColumns;
        GATHER.run(this, channels / LANES);
        for (int channel = channels / LANES * LANES; channel < channels; channel++) {
            for (int t = 0; t < tokens; t++) {
                set(inColumns(t, channel), get(inMap(t, channel)));
            }
        }
    }

    /** Adds to what the earlier slots have summed into a map. */
    void scatter(long fromColumns, long toMap) {
        map = toMap;
        columns = fromColumns;
        SCATTER.run(this, channels / LANES);
        for (int channel = channels / LANES * LANES; channel < channels; channel++) {
            for (int t = 0; t < tokens; t++) {
                set(inMap(t, channel), get(inColumns(t, channel)) + (slot == 0 ? 0 : get(inMap(t, channel))));
            }
        }
    }

    /** A, which is negative. */
    FloatVector decayRate(int vector, int state) {
        return load(weights.values(), weights.decay(slot, firstVector + vector) + state * LANES);
    }

    /** Takes a vector in hand. In one loop, the softplus would wait on its own long chain of operations. */
    void computeSteps(int vector) {
        PROJECT.run(this, firstVector + vector);
        EXPONENTIATE.run(this, vector);
        SOFTPLUS.run(this, vector);
    }

    @Override
    public void close() {
        arena.close();
    }

    private void select(int unusedVector) {
        int rows = size.selection();
        long start = operands.selection().address() + image * size.selectionBytes();
        for (int t = 0; t < tokens; t++) {
            long from = start + selectionInImage(t);
            for (int to = t; to < rows * CHUNK; to += CHUNK, from += Float.BYTES) {
                selection[to] = get(from);
            }
        }
    }

    private void gatherRows(int whole) {
        for (int t = 0; t < tokens; t++) {
            long to = inColumns(t, 0);
            for (long from = inMap(t, 0), end = from + (long) whole * BYTES; from != end; from += BYTES, to += COLUMN) {
                store(to, load(from));
            }
        }
    }

    private void scatterRows(int whole) {
        for (int t = 0; t < tokens; t++) {
            long from = inColumns(t, 0);
            for (long to = inMap(t, 0), end = to + (long) whole * BYTES; to != end; to += BYTES, from += COLUMN) {
                if (slot == 0) {
                    store(to, load(from));
                } else {
                    store(to, load(from).add(load(to)));
                }
            }
        }
    }

    /** Eight tokens at once share each load of the weights. Tokens past the end are stale, and go unused. */
    private void project(int vector) {
        float[] values = weights.values();
        int first = weights.stepWeight(slot, vector);
        int rank = size.rank();
        for (int t = 0; t < tokens; t += 8) {
            FloatVector a = load(values, first + rank * LANES);
            FloatVector b = a;
            FloatVector c = a;
            FloatVector d = a;
            FloatVector e = a;
            FloatVector f = a;
            FloatVector g = a;
            FloatVector h = a;
            for (int r = 0; r < rank; r++) {
                FloatVector w = load(values, first + r * LANES);
                int from = r * CHUNK + t;
                a = w.fma(all(selection[from]), a);
                b = w.fma(all(selection[from + 1]), b);
                c = w.fma(all(selection[from + 2]), c);
                d = w.fma(all(selection[from + 3]), d);
                e = w.fma(all(selection[from + 4]), e);
                f = w.fma(all(selection[from + 5]), f);
                g = w.fma(all(selection[from + 6]), g);
                h = w.fma(all(selection[from + 7]), h);
            }
            long to = work + RAW + (long) t * BYTES;
            store(to, a);
            store(to + BYTES, b);
            store(to + 2L * BYTES, c);
            store(to + 3L * BYTES, d);
            store(to + 4L * BYTES, e);
            store(to + 5L * BYTES, f);
            store(to + 6L * BYTES, g);
            store(to + 7L * BYTES, h);
        }
    }

    private void exponentiate(int unusedVector) {
        for (int t = 0; t < tokens; t++) {
            long at = work + (long) t * BYTES;
            store(at + TAIL, tail(load(at + RAW)));
        }
    }

    /** softplus(z) = max(z, 0) + ln(1 + exp(−|z|)). */
    private void softplus(int vector) {
        long x = u + vector * COLUMN - work;
        for (int t = 0; t < tokens; t++) {
            long at = work + (long) t * BYTES;
            FloatVector delta = positive(load(at + RAW)).add(log1p(load(at + TAIL)));
            store(at + STEP, delta);
            store(at + INPUT, delta.mul(load(at + x)));
        }
    }

    private int pixel(int token) {
        return size.orders()[slot][chunk * CHUNK + token];
    }

    private long inMap(int token, int channel) {
        long row = (long) image * size.tokens() + pixel(token);
        return map + (row * size.channels() + (long) firstVector * LANES + channel) * Float.BYTES;
    }

    private long inColumns(int token, int channel) {
        return columns + channel / LANES * COLUMN + ((long) token * LANES + channel % LANES) * Float.BYTES;
    }
}
