package io.bifocal.runtime.cuda;

/** Lends kernels the memory that they run on. Both methods give an address. */
public interface Workspace {
    /** Lasts until the forward or backward pass in hand has been launched. */
    long scratch(long bytes);

    /** A copy that lasts as long as the program. */
    long constant(int[] values);
}
