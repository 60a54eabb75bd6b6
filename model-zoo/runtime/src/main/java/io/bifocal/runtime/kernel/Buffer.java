package io.bifocal.runtime.kernel;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A tensor where it lies, of bfloat16 or float32. Strides count elements. */
public record Buffer(MemorySegment memory, boolean bfloat16, long[] lengths, long[] strides) {
    public long address() {
        return memory.address();
    }

    public long size() {
        return Arrays.stream(lengths).reduce(1, Math::multiplyExact);
    }

    public int elementBytes() {
        return bfloat16 ? 2 : 4;
    }

    /** Whether it starts on a boundary of packs of this many elements. */
    public boolean aligned(int width) {
        return address() % Math.min(16, width * elementBytes()) == 0;
    }
}
