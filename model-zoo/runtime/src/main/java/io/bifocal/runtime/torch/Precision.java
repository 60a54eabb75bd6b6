package io.bifocal.runtime.torch;

/** The arithmetic of a program. Parameters, their gradients and the outputs are float32 in both. */
public enum Precision {
    /** Throughout. A GPU does not round it to TF32. */
    FLOAT32,
    /**
     * Layers and the maps between them are bfloat16. Sums, norms' statistics, scans' states and all that follows the
     * last layer are float32.
     */
    MIXED
}
