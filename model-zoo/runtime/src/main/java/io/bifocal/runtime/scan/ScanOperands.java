package io.bifocal.runtime.scan;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** The contiguous memory of a {@link io.bifocal.graph.Scan}'s operands, or of their gradients. */
public record ScanOperands(
        MemorySegment u,
        MemorySegment selection,
        MemorySegment stepWeight,
        MemorySegment stepBias,
        MemorySegment logDecay,
        MemorySegment skip) {
    public static ScanOperands of(List<MemorySegment> six) {
        return new ScanOperands(six.get(0), six.get(1), six.get(2), six.get(3), six.get(4), six.get(5));
    }
}
