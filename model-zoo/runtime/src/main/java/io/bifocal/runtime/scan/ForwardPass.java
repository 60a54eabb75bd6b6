package io.bifocal.runtime.scan;

import static io.bifocal.runtime.scan.Lanes.LANES;
import static io.bifocal.runtime.scan.Lanes.LOG2_E;
import static io.bifocal.runtime.scan.Lanes.addProduct;
import static io.bifocal.runtime.scan.Lanes.all;
import static io.bifocal.runtime.scan.Lanes.exp2;
import static io.bifocal.runtime.scan.Lanes.load;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** Runs one tile's scans, saving the states before each chunk. */
final class ForwardPass {
    private static final Loop<ForwardPass> ADD_SKIP = new Loop<>(ForwardPass::addSkip);
    private static final Loop<ForwardPass> RECUR = new Loop<>(ForwardPass::recur);

    private final Tile tile;
    private final float[] states;
    private final float[] output;

    ForwardPass(Tile tile) {
        this.tile = tile;
        states = tile.states();
        output = tile.rows();
    }

    void run(MemorySegment y, MemorySegment saved) {
        for (int slot = 0; slot < tile.size.slots(); slot++) {
            Arrays.fill(states, 0);
            for (int chunk = 0; chunk < Tile.chunks(tile.size); chunk++) {
                tile.moveTo(slot, chunk);
                MemorySegment.copy(states, 0, saved, JAVA_FLOAT, tile.savedOffset(), states.length);
                tile.gatherSum(y, output);
                for (int vector = 0; vector < tile.vectors; vector++) {
                    tile.computeSteps(vector);
                    ADD_SKIP.run(this, vector);
                    for (int state = 0; state < tile.size.states(); state++) {
                        RECUR.run(this, vector, state);
                    }
                }
                tile.scatter(output, y);
            }
        }
    }

    private void addSkip(int vector) {
        FloatVector skip = load(tile.weights.values(), tile.weights.skip(tile.slot, tile.firstVector + vector));
        for (int t = 0, at = vector * LANES; t < tile.tokens; t++, at += tile.stride) {
            addProduct(output, at, skip, load(tile.u, at));
        }
    }

    private void recur(int vector, int state) {
        int stateAt = (vector * tile.size.states() + state) * LANES;
        int b = tile.size.rank() + state;
        int c = b + tile.size.states();
        int next = tile.size.selection();
        FloatVector rate = tile.decayRate(vector, state).mul(LOG2_E);
        FloatVector h = load(states, stateAt);
        for (int t = 0; t < tile.tokens; t++) {
            FloatVector added = load(tile.input, t * LANES).mul(tile.selection[t * next + b]);
            h = exp2(load(tile.step, t * LANES), rate).fma(h, added);
            addProduct(output, t * tile.stride + vector * LANES, h, all(tile.selection[t * next + c]));
        }
        h.intoArray(states, stateAt);
    }
}
