package io.bifocal.runtime.cpu;

import static io.bifocal.runtime.cpu.Lanes.LANES;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import io.bifocal.runtime.scan.ScanOperands;
import io.bifocal.runtime.scan.ScanSize;
import java.lang.foreign.MemorySegment;

/**
 * A scan's weights, or their gradients, laid out for vectors that run along channels: [slot][vector][row][lane]. The
 * rows are the step's R weights, its bias, the N decay rates A, and the skip weight. Lanes past the last channel are
 * zero, so the kernel needs no remainder loop.
 */
record PackedWeights(ScanSize size, float[] values) {
    PackedWeights(ScanSize size) {
        this(size, new float[size.slots() * vectors(size) * (size.rank() + size.states() + 2) * LANES]);
    }

    static int vectors(ScanSize size) {
        return Math.ceilDiv(size.channels(), LANES);
    }

    static PackedWeights of(ScanSize size, ScanOperands operands) {
        var packed = new PackedWeights(size);
        packed.forEach(operands, (memory, index, at, decay) -> {
            float value = memory.getAtIndex(JAVA_FLOAT, index);
            packed.values[at] = decay ? (float) -Math.exp(value) : value;
        });
        return packed;
    }

    /** Writes these gradients out. A = −exp(logDecay) is its own derivative. */
    void unpack(PackedWeights weights, ScanOperands gradients) {
        forEach(
                gradients,
                (memory, index, at, decay) ->
                        memory.setAtIndex(JAVA_FLOAT, index, decay ? values[at] * weights.values[at] : values[at]));
    }

    int stepWeight(int slot, int vector) {
        return (slot * vectors(size) + vector) * (size.rank() + size.states() + 2) * LANES;
    }

    int stepBias(int slot, int vector) {
        return stepWeight(slot, vector) + size.rank() * LANES;
    }

    int decay(int slot, int vector) {
        return stepBias(slot, vector) + LANES;
    }

    int skip(int slot, int vector) {
        return decay(slot, vector) + size.states() * LANES;
    }

    private interface Visitor {
        void visit(MemorySegment memory, int index, int packedIndex, boolean decay);
    }

    private void forEach(ScanOperands operands, Visitor visitor) {
        for (int row = 0; row < size.slots() * size.channels(); row++) {
            int slot = row / size.channels();
            int vector = row % size.channels() / LANES;
            int lane = row % size.channels() % LANES;
            int stepWeight = stepWeight(slot, vector) + lane;
            int decay = decay(slot, vector) + lane;
            for (int r = 0; r < size.rank(); r++) {
                visitor.visit(operands.stepWeight(), row * size.rank() + r, stepWeight + r * LANES, false);
            }
            for (int n = 0; n < size.states(); n++) {
                visitor.visit(operands.logDecay(), row * size.states() + n, decay + n * LANES, true);
            }
            visitor.visit(operands.stepBias(), row, stepBias(slot, vector) + lane, false);
            visitor.visit(operands.skip(), row, skip(slot, vector) + lane, false);
        }
    }
}
