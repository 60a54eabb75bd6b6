package io.bifocal.runtime.cpu;

import static io.bifocal.runtime.cpu.Lanes.BYTES;
import static io.bifocal.runtime.cpu.Lanes.LANES;
import static io.bifocal.runtime.cpu.Lanes.LOG2_E;
import static io.bifocal.runtime.cpu.Lanes.addProduct;
import static io.bifocal.runtime.cpu.Lanes.all;
import static io.bifocal.runtime.cpu.Lanes.clear;
import static io.bifocal.runtime.cpu.Lanes.exp2;
import static io.bifocal.runtime.cpu.Lanes.load;
import static io.bifocal.runtime.cpu.Lanes.set;
import static io.bifocal.runtime.cpu.Lanes.sigmoid;
import static io.bifocal.runtime.cpu.Lanes.store;
import static io.bifocal.runtime.cpu.Lanes.sum;
import static io.bifocal.runtime.cpu.Tile.CHUNK;
import static io.bifocal.runtime.cpu.Tile.COLUMN;
import static io.bifocal.runtime.cpu.Tile.INPUT;
import static io.bifocal.runtime.cpu.Tile.RAW;
import static io.bifocal.runtime.cpu.Tile.SPARE;
import static io.bifocal.runtime.cpu.Tile.STEP;
import static io.bifocal.runtime.cpu.Tile.TAIL;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** Walks one tile's scans backwards, chunk by chunk, replaying each chunk from its saved states. dX is ∂loss/∂X. */
final class BackwardPass {
    /** For the state in hand: exp(Δ·A), and its product with the state before. */
    private static final long DECAY = SPARE;

    private static final long KEPT = SPARE + COLUMN;
    private static final long D_STEP = SPARE + 2 * COLUMN;
    private static final long D_INPUT = SPARE + 3 * COLUMN;

    private static final Loop<BackwardPass> REPLAY = new Loop<>(BackwardPass::replay);
    private static final Loop<BackwardPass> UNWIND = new Loop<>(BackwardPass::unwind);
    private static final Loop<BackwardPass> THROUGH_INPUTS = new Loop<>(BackwardPass::throughInputs);
    private static final Loop<BackwardPass> THROUGH_PROJECTION = new Loop<>(BackwardPass::throughProjection);
    private static final Loop<BackwardPass> SUM_LANES = new Loop<>(BackwardPass::sumLanes);

    private final Tile tile;
    private final PackedWeights dWeights;
    private final long imageSelection;
    private final float[] states;

    /** What later chunks have passed back to the states. */
    private final float[] dStates;

    /** A column for each vector. Once a vector is done, its column holds du. */
    private final long dy;

    /** A column for each of δ, B and C, summed over vectors; the lanes are summed once per chunk. */
    private final long dSelection;

    /**
     * Adds into {@code dWeights}, which tiles of the same image may share. {@code imageSelection} gets these channels'
     * share of one image's selection gradient.
     */
    BackwardPass(Tile tile, PackedWeights dWeights, MemorySegment imageSelection) {
        this.tile = tile;
        this.dWeights = dWeights;
        this.imageSelection = imageSelection.address();
        states = tile.states();
        dStates = tile.states();
        dy = tile.columns(tile.vectors);
        dSelection = tile.columns(tile.size.selection());
    }

    void run(MemorySegment saved, MemorySegment dyMap, MemorySegment duMap) {
        for (int slot = 0; slot < tile.size.slots(); slot++) {
            Arrays.fill(dStates, 0);
            for (int chunk = Tile.chunks(tile.size) - 1; chunk >= 0; chunk--) {
                tile.moveTo(slot, chunk);
                MemorySegment.copy(saved, JAVA_FLOAT, tile.savedOffset(), states, 0, states.length);
                tile.gather(dyMap.address(), dy);
                for (int vector = 0; vector < tile.vectors; vector++) {
                    differentiate(vector);
                }
                tile.scatter(dy, duMap.address());
                SUM_LANES.run(this, 0);
            }
        }
    }

    private void differentiate(int vector) {
        tile.computeSteps(vector);
        clear(tile.work + D_STEP, 2 * COLUMN);
        for (int state = 0; state < tile.size.states(); state++) {
            REPLAY.run(this, vector, state);
            UNWIND.run(this, vector, state);
        }
        THROUGH_INPUTS.run(this, vector);
        for (int r = 0; r < tile.size.rank(); r++) {
            THROUGH_PROJECTION.run(this, vector, r);
        }
    }

    private void replay(int vector, int state) {
        int b = (tile.size.rank() + state) * CHUNK;
        float[] selection = tile.selection;
        long work = tile.work;
        long gradient = dy + vector * COLUMN;
        long dc = dSelection + (tile.size.rank() + tile.size.states() + state) * COLUMN;
        FloatVector rate = tile.decayRate(vector, state).mul(LOG2_E);
        FloatVector h = load(states, (vector * tile.size.states() + state) * LANES);
        for (int t = 0, tokens = tile.tokens; t < tokens; t++) {
            long at = (long) t * BYTES;
            FloatVector a = exp2(load(work + at + STEP), rate);
            store(work + at + DECAY, a);
            store(work + at + KEPT, a.mul(h));
            h = a.fma(h, load(work + at + INPUT).mul(selection[b + t]));
            addProduct(dc + at, h, load(gradient + at));
        }
    }

    private void unwind(int vector, int state) {
        int stateAt = (vector * tile.size.states() + state) * LANES;
        int b = (tile.size.rank() + state) * CHUNK;
        int c = b + tile.size.states() * CHUNK;
        float[] selection = tile.selection;
        long work = tile.work;
        long gradient = dy + vector * COLUMN;
        long db = dSelection + (tile.size.rank() + state) * COLUMN;
        FloatVector rate = tile.decayRate(vector, state);
        FloatVector dRate = all(0);
        FloatVector dh = load(dStates, stateAt);
        for (int t = tile.tokens - 1; t >= 0; t--) {
            long at = (long) t * BYTES;
            dh = load(gradient + at).fma(all(selection[c + t]), dh);
            addProduct(db + at, dh, load(work + at + INPUT));
            addProduct(work + at + D_INPUT, dh, all(selection[b + t]));
            FloatVector dPower = dh.mul(load(work + at + KEPT));
            addProduct(work + at + D_STEP, dPower, rate);
            dRate = dPower.fma(load(work + at + STEP), dRate);
            dh = dh.mul(load(work + at + DECAY));
        }
        dh.intoArray(dStates, stateAt);
        addToWeight(dWeights.decay(tile.slot, tile.firstVector + vector) + state * LANES, dRate);
    }

    /** Through Δ·u, the skip term and the softplus, whose slope is σ(z). */
    private void throughInputs(int vector) {
        int skipAt = dWeights.skip(tile.slot, tile.firstVector + vector);
        long work = tile.work;
        long gradient = dy + vector * COLUMN;
        long u = tile.u + vector * COLUMN;
        FloatVector skip = load(tile.weights.values(), skipAt);
        FloatVector dSkip = all(0);
        FloatVector dBias = all(0);
        for (int t = 0, tokens = tile.tokens; t < tokens; t++) {
            long at = (long) t * BYTES;
            FloatVector dx = load(work + at + D_INPUT);
            FloatVector g = load(gradient + at);
            FloatVector x = load(u + at);
            store(gradient + at, dx.fma(load(work + at + STEP), g.mul(skip)));
            dSkip = g.fma(x, dSkip);
            FloatVector slope = sigmoid(load(work + at + RAW), load(work + at + TAIL));
            FloatVector dz = dx.fma(x, load(work + at + D_STEP)).mul(slope);
            store(work + at + D_STEP, dz);
            dBias = dBias.add(dz);
        }
        addToWeight(skipAt, dSkip);
        addToWeight(dWeights.stepBias(tile.slot, tile.firstVector + vector), dBias);
    }

    private void throughProjection(int vector, int r) {
        int weightAt = dWeights.stepWeight(tile.slot, tile.firstVector + vector) + r * LANES;
        float[] selection = tile.selection;
        long dStep = tile.work + D_STEP;
        long dRow = dSelection + r * COLUMN;
        FloatVector weight = load(tile.weights.values(), weightAt);
        // Two sums take turns, so that neither waits on its last addition.
        FloatVector dWeight = all(0);
        FloatVector other = all(0);
        for (int t = 0, tokens = tile.tokens; t < tokens; t++) {
            FloatVector dz = load(dStep + (long) t * BYTES);
            FloatVector added = dz.fma(all(selection[r * CHUNK + t]), other);
            other = dWeight;
            dWeight = added;
            addProduct(dRow + (long) t * BYTES, dz, weight);
        }
        addToWeight(weightAt, dWeight.add(other));
    }

    private void addToWeight(int at, FloatVector gradient) {
        load(dWeights.values(), at).add(gradient).intoArray(dWeights.values(), at);
    }

    /** Leaves zeros for the next chunk. */
    private void sumLanes(int unusedVector) {
        for (int t = 0; t < tile.tokens; t++) {
            long to = imageSelection + tile.selectionInImage(t);
            long from = dSelection + (long) t * BYTES;
            for (long end = from + tile.size.selection() * COLUMN; from != end; from += COLUMN, to += Float.BYTES) {
                set(to, sum(load(from)).lane(0));
                store(from, all(0));
            }
        }
    }
}
