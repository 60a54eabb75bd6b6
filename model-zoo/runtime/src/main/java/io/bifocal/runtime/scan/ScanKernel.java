package io.bifocal.runtime.scan;

import java.lang.foreign.MemorySegment;

/** Runs scans in a device's own memory. It overwrites every element of its results, and repeats to the bit. */
public interface ScanKernel {
    /** How many floats the forward pass saves for the backward pass, per image. */
    long savedFloats(ScanSize size);

    void forward(ScanSize size, ScanOperands operands, MemorySegment y, MemorySegment saved);

    void backward(ScanSize size, ScanOperands operands, MemorySegment saved, MemorySegment dy, ScanOperands gradients);
}
