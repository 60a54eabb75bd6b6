package io.bifocal.runtime.scan;

import static io.bifocal.runtime.scan.Lanes.LANES;
import static io.bifocal.runtime.scan.Lanes.LOG2_E;
import static io.bifocal.runtime.scan.Lanes.addProduct;
import static io.bifocal.runtime.scan.Lanes.all;
import static io.bifocal.runtime.scan.Lanes.exp2;
import static io.bifocal.runtime.scan.Lanes.load;
import static io.bifocal.runtime.scan.Tile.CHUNK;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** Walks one tile's scans backwards, chunk by chunk, replaying each chunk from its saved states. dX is ∂loss/∂X. */
final class BackwardPass {
    private static final Loop<BackwardPass> REPLAY = new Loop<>(BackwardPass::replay);
    private static final Loop<BackwardPass> UNWIND = new Loop<>(BackwardPass::unwind);
    private static final Loop<BackwardPass> THROUGH_INPUTS = new Loop<>(BackwardPass::throughInputs);
    private static final Loop<BackwardPass> THROUGH_SOFTPLUS = new Loop<>(BackwardPass::throughSoftplus);
    private static final Loop<BackwardPass> THROUGH_PROJECTION = new Loop<>(BackwardPass::throughProjection);

    private final Tile tile;
    private final PackedWeights dWeights;
    private final float[] states;

    /** What later chunks have passed back to the states. */
    private final float[] dStates;

    private final float[] dy;
    private final float[] du;

    /** [δ, B, C][token][lane], summed over vectors; the lanes are summed once per chunk. */
    private final float[] dSelection;

    /** For the state in hand: exp(Δ·A), and its product with the state before. */
    private final float[] decay = Tile.column();

    private final float[] kept = Tile.column();
    private final float[] dStep = Tile.column();
    private final float[] dInput = Tile.column();

    /** Adds into {@code dWeights}, which tiles of the same image may share. */
    BackwardPass(Tile tile, PackedWeights dWeights) {
        this.tile = tile;
        this.dWeights = dWeights;
        states = tile.states();
        dStates = tile.states();
        dy = tile.rows();
        du = tile.rows();
        dSelection = new float[tile.size.selection() * CHUNK * LANES];
    }

    /** {@code imageSelection} gets these channels' share of one image's selection gradient. */
    void run(MemorySegment saved, MemorySegment dyMap, MemorySegment duMap, MemorySegment imageSelection) {
        for (int slot = 0; slot < tile.size.slots(); slot++) {
            Arrays.fill(dStates, 0);
            for (int chunk = Tile.chunks(tile.size) - 1; chunk >= 0; chunk--) {
                tile.moveTo(slot, chunk);
                MemorySegment.copy(saved, JAVA_FLOAT, tile.savedOffset(), states, 0, states.length);
                tile.gather(dyMap, dy);
                tile.gatherSum(duMap, du);
                Arrays.fill(dSelection, 0);
                for (int vector = 0; vector < tile.vectors; vector++) {
                    differentiate(vector);
                }
                tile.scatter(du, duMap);
                scatterSelection(imageSelection);
            }
        }
    }

    private void differentiate(int vector) {
        tile.computeSteps(vector);
        Arrays.fill(dStep, 0);
        Arrays.fill(dInput, 0);
        for (int state = 0; state < tile.size.states(); state++) {
            REPLAY.run(this, vector, state);
            UNWIND.run(this, vector, state);
        }
        THROUGH_INPUTS.run(this, vector);
        THROUGH_SOFTPLUS.run(this, vector);
        for (int r = 0; r < tile.size.rank(); r++) {
            THROUGH_PROJECTION.run(this, vector, r);
        }
    }

    private void replay(int vector, int state) {
        int b = tile.size.rank() + state;
        int dc = (b + tile.size.states()) * CHUNK * LANES;
        int next = tile.size.selection();
        FloatVector rate = tile.decayRate(vector, state).mul(LOG2_E);
        FloatVector h = load(states, (vector * tile.size.states() + state) * LANES);
        for (int t = 0; t < tile.tokens; t++) {
            FloatVector a = exp2(load(tile.step, t * LANES), rate);
            a.intoArray(decay, t * LANES);
            a.mul(h).intoArray(kept, t * LANES);
            h = a.fma(h, load(tile.input, t * LANES).mul(tile.selection[t * next + b]));
            addProduct(dSelection, dc + t * LANES, h, load(dy, t * tile.stride + vector * LANES));
        }
    }

    private void unwind(int vector, int state) {
        int stateAt = (vector * tile.size.states() + state) * LANES;
        int b = tile.size.rank() + state;
        int c = b + tile.size.states();
        int next = tile.size.selection();
        FloatVector rate = tile.decayRate(vector, state);
        FloatVector dRate = all(0);
        FloatVector dh = load(dStates, stateAt);
        for (int t = tile.tokens - 1; t >= 0; t--) {
            int at = t * LANES;
            dh = load(dy, t * tile.stride + vector * LANES).fma(all(tile.selection[t * next + c]), dh);
            addProduct(dSelection, b * CHUNK * LANES + at, dh, load(tile.input, at));
            addProduct(dInput, at, dh, all(tile.selection[t * next + b]));
            FloatVector dPower = dh.mul(load(kept, at));
            addProduct(dStep, at, dPower, rate);
            dRate = dPower.fma(load(tile.step, at), dRate);
            dh = dh.mul(load(decay, at));
        }
        dh.intoArray(dStates, stateAt);
        addToWeight(dWeights.decay(tile.slot, tile.firstVector + vector) + state * LANES, dRate);
    }

    /** Through Δ·u and the skip term. */
    private void throughInputs(int vector) {
        int skipAt = dWeights.skip(tile.slot, tile.firstVector + vector);
        FloatVector skip = load(tile.weights.values(), skipAt);
        FloatVector dSkip = all(0);
        for (int t = 0, at = vector * LANES; t < tile.tokens; t++, at += tile.stride) {
            FloatVector dx = load(dInput, t * LANES);
            dx.fma(load(tile.step, t * LANES), load(dy, at).fma(skip, load(du, at)))
                    .intoArray(du, at);
            addProduct(dStep, t * LANES, dx, load(tile.u, at));
            dSkip = load(dy, at).fma(load(tile.u, at), dSkip);
        }
        addToWeight(skipAt, dSkip);
    }

    /** The slope of softplus is σ(z), which is exp(z − softplus(z)). */
    private void throughSoftplus(int vector) {
        FloatVector dBias = all(0);
        for (int at = 0; at < tile.tokens * LANES; at += LANES) {
            FloatVector dz = exp2(load(tile.rawStep, at).sub(load(tile.step, at)), all(LOG2_E))
                    .mul(load(dStep, at));
            dz.intoArray(dStep, at);
            dBias = dBias.add(dz);
        }
        addToWeight(dWeights.stepBias(tile.slot, tile.firstVector + vector), dBias);
    }

    private void throughProjection(int vector, int r) {
        int weightAt = dWeights.stepWeight(tile.slot, tile.firstVector + vector) + r * LANES;
        int next = tile.size.selection();
        FloatVector weight = load(tile.weights.values(), weightAt);
        FloatVector dWeight = all(0);
        for (int t = 0; t < tile.tokens; t++) {
            FloatVector dz = load(dStep, t * LANES);
            dWeight = dz.fma(all(tile.selection[t * next + r]), dWeight);
            addProduct(dSelection, (r * CHUNK + t) * LANES, dz, weight);
        }
        addToWeight(weightAt, dWeight);
    }

    private void addToWeight(int at, FloatVector gradient) {
        load(dWeights.values(), at).add(gradient).intoArray(dWeights.values(), at);
    }

    private void scatterSelection(MemorySegment imageSelection) {
        for (int t = 0; t < tile.tokens; t++) {
            long to = tile.selectionInImage(t);
            for (int row = 0; row < tile.size.selection(); row++) {
                float sum = 0;
                for (int lane = 0, at = (row * CHUNK + t) * LANES; lane < LANES; lane++) {
                    sum += dSelection[at + lane];
                }
                imageSelection.setAtIndex(JAVA_FLOAT, to + row, sum);
            }
        }
    }
}
