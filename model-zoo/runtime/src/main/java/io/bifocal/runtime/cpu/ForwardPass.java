package io.bifocal.runtime.cpu;

import static io.bifocal.runtime.cpu.Lanes.BYTES;
import static io.bifocal.runtime.cpu.Lanes.LANES;
import static io.bifocal.runtime.cpu.Lanes.LOG2_E;
import static io.bifocal.runtime.cpu.Lanes.addProduct;
import static io.bifocal.runtime.cpu.Lanes.all;
import static io.bifocal.runtime.cpu.Lanes.exp2;
import static io.bifocal.runtime.cpu.Lanes.load;
import static io.bifocal.runtime.cpu.Lanes.store;
import static io.bifocal.runtime.cpu.Tile.CHUNK;
import static io.bifocal.runtime.cpu.Tile.COLUMN;
import static io.bifocal.runtime.cpu.Tile.INPUT;
import static io.bifocal.runtime.cpu.Tile.STEP;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** Runs one tile's scans, saving the states before each chunk. */
final class ForwardPass {
    private static final Loop<ForwardPass> SKIP = new Loop<>(ForwardPass::skip);
    private static final Loop<ForwardPass> RECUR = new Loop<>(ForwardPass::recur);

    private final Tile tile;
    private final float[] states;
    private final long output;

    ForwardPass(Tile tile) {
        this.tile = tile;
        states = tile.states();
        output = tile.columns(tile.vectors);
    }

    void run(MemorySegment y, MemorySegment saved) {
        for (int slot = 0; slot < tile.size.slots(); slot++) {
            Arrays.fill(states, 0);
            for (int chunk = 0; chunk < Tile.chunks(tile.size); chunk++) {
                tile.moveTo(slot, chunk);
                MemorySegment.copy(states, 0, saved, JAVA_FLOAT, tile.savedOffset(), states.length);
                for (int vector = 0; vector < tile.vectors; vector++) {
                    tile.computeSteps(vector);
                    SKIP.run(this, vector);
                    for (int state = 0; state < tile.size.states(); state++) {
                        RECUR.run(this, vector, state);
                    }
                }
                tile.scatter(output, y.address());
            }
        }
    }

    private void skip(int vector) {
        FloatVector skip = load(tile.weights.values(), tile.weights.skip(tile.slot, tile.firstVector + vector));
        long u = tile.u + vector * COLUMN;
        long y = output + vector * COLUMN;
        for (int t = 0, tokens = tile.tokens; t < tokens; t++) {
            store(y + (long) t * BYTES, skip.mul(load(u + (long) t * BYTES)));
        }
    }

    private void recur(int vector, int state) {
        int stateAt = (vector * tile.size.states() + state) * LANES;
        int b = (tile.size.rank() + state) * CHUNK;
        int c = b + tile.size.states() * CHUNK;
        float[] selection = tile.selection;
        long work = tile.work;
        long y = output + vector * COLUMN;
        FloatVector rate = tile.decayRate(vector, state).mul(LOG2_E);
        FloatVector h = load(states, stateAt);
        for (int t = 0, tokens = tile.tokens; t < tokens; t++) {
            long at = work + (long) t * BYTES;
            h = exp2(load(at + STEP), rate).fma(h, load(at + INPUT).mul(selection[b + t]));
            addProduct(y + (long) t * BYTES, h, all(selection[c + t]));
        }
        h.intoArray(states, stateAt);
    }
}
