package io.bifocal.runtime.scan;

import static io.bifocal.runtime.scan.Lanes.LANES;
import static io.bifocal.runtime.scan.Lanes.LOG2_E;
import static io.bifocal.runtime.scan.Lanes.all;
import static io.bifocal.runtime.scan.Lanes.exp2;
import static io.bifocal.runtime.scan.Lanes.load;
import static io.bifocal.runtime.scan.Lanes.log1p;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/**
 * One thread's window on a scan: some channels of one image, a chunk of tokens at a time, copied into sequence order so
 * that the arithmetic stays in cache whatever the token order.
 */
final class Tile {
    static final int CHUNK = 64;

    private static final Loop<Tile> PROJECT = new Loop<>(Tile::project);
    private static final Loop<Tile> SOFTPLUS = new Loop<>(Tile::softplus);

    final ScanSize size;
    final PackedWeights weights;
    final int firstVector;
    final int vectors;

    /** Between tokens in a buffer of {@link #rows}. The extra vector keeps them out of each other's cache sets. */
    final int stride;

    /** [token][stride]. */
    final float[] u;

    /** [token][δ, B, C]. */
    final float[] selection;

    /** For the vector in hand, each [token][lane]: the step before its softplus, Δ, and Δ·u. */
    final float[] rawStep = column();

    final float[] step = column();
    final float[] input = column();

    int slot;
    int tokens;

    private final ScanOperands operands;
    private final int image;
    private final int channels;
    private int chunk;

    Tile(PackedWeights weights, ScanOperands operands, int image, int part, int parts) {
        this.size = weights.size();
        this.weights = weights;
        this.operands = operands;
        this.image = image;
        firstVector = PackedWeights.vectors(size) * part / parts;
        vectors = PackedWeights.vectors(size) * (part + 1) / parts - firstVector;
        channels = Math.min(vectors * LANES, size.channels() - firstVector * LANES);
        stride = (vectors + 1) * LANES;
        u = rows();
        selection = new float[CHUNK * size.selection()];
    }

    static int chunks(ScanSize size) {
        return Math.ceilDiv(size.tokens(), CHUNK);
    }

    static float[] column() {
        return new float[CHUNK * LANES];
    }

    float[] rows() {
        return new float[CHUNK * stride];
    }

    /** [vector][state][lane]. */
    float[] states() {
        return new float[vectors * size.states() * LANES];
    }

    void moveTo(int newSlot, int newChunk) {
        slot = newSlot;
        chunk = newChunk;
        tokens = Math.min(CHUNK, size.tokens() - chunk * CHUNK);
        gather(operands.u(), u);
        int length = size.selection();
        long imageStart = (long) image * size.tokens() * size.slots() * length;
        for (int t = 0; t < tokens; t++) {
            long from = (imageStart + selectionInImage(t)) * Float.BYTES;
            MemorySegment.copy(operands.selection(), JAVA_FLOAT, from, selection, t * length, length);
        }
    }

    long selectionInImage(int token) {
        return ((long) pixel(token) * size.slots() + slot) * size.selection();
    }

    /** Where the states before this chunk lie among the saved ones, in bytes. */
    long savedOffset() {
        long start = (((long) image * size.slots() + slot) * chunks(size) + chunk) * PackedWeights.vectors(size);
        return (start + firstVector) * size.states() * LANES * Float.BYTES;
    }

    void gather(MemorySegment map, float[] rows) {
        for (int t = 0; t < tokens; t++) {
            MemorySegment.copy(map, JAVA_FLOAT, mapOffset(t), rows, t * stride, channels);
        }
    }

    /** Fetches what the earlier slots have summed into a map. */
    void gatherSum(MemorySegment map, float[] rows) {
        if (slot == 0) {
            Arrays.fill(rows, 0);
        } else {
            gather(map, rows);
        }
    }

    void scatter(float[] rows, MemorySegment map) {
        for (int t = 0; t < tokens; t++) {
            MemorySegment.copy(rows, t * stride, map, JAVA_FLOAT, mapOffset(t), channels);
        }
    }

    /** A, which is negative. */
    FloatVector decayRate(int vector, int state) {
        return load(weights.values(), weights.decay(slot, firstVector + vector) + state * LANES);
    }

    /** Takes a vector in hand. */
    void computeSteps(int vector) {
        for (int t = 0; t < tokens; t += 4) {
            PROJECT.run(this, firstVector + vector, t);
        }
        SOFTPLUS.run(this, vector);
    }

    /** Four tokens at once share each load of the weights. Tokens past the end are stale, and go unused. */
    private void project(int vector, int token) {
        float[] values = weights.values();
        int at = weights.stepWeight(slot, vector);
        int next = size.selection();
        FloatVector a = load(values, weights.stepBias(slot, vector));
        FloatVector b = a;
        FloatVector c = a;
        FloatVector d = a;
        for (int r = 0, from = token * next; r < size.rank(); r++) {
            FloatVector w = load(values, at + r * LANES);
            a = w.fma(all(selection[from + r]), a);
            b = w.fma(all(selection[from + r + next]), b);
            c = w.fma(all(selection[from + r + 2 * next]), c);
            d = w.fma(all(selection[from + r + 3 * next]), d);
        }
        a.intoArray(rawStep, token * LANES);
        b.intoArray(rawStep, (token + 1) * LANES);
        c.intoArray(rawStep, (token + 2) * LANES);
        d.intoArray(rawStep, (token + 3) * LANES);
    }

    /** softplus(z) = max(z, 0) + ln(1 + exp(−|z|)). */
    private void softplus(int vector) {
        for (int t = 0; t < tokens; t++) {
            FloatVector z = load(rawStep, t * LANES);
            FloatVector delta = z.add(z.abs()).fma(all(0.5f), log1p(exp2(z.abs(), all(-LOG2_E))));
            delta.intoArray(step, t * LANES);
            delta.mul(load(u, t * stride + vector * LANES)).intoArray(input, t * LANES);
        }
    }

    private int pixel(int token) {
        return size.orders()[slot][chunk * CHUNK + token];
    }

    private long mapOffset(int token) {
        return (((long) image * size.tokens() + pixel(token)) * size.channels() + (long) firstVector * LANES)
                * Float.BYTES;
    }
}
