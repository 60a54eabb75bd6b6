package io.bifocal.runtime.cuda;

/** Runs kernels one after another: on a GPU, or in tests on the host. */
public interface Launcher {
    /** The blocks along three axes, and the threads in each. */
    record Grid(long x, long y, long z, int threads) {
        /** BLOCK in common.cuh. */
        static final int BLOCK = 256;

        static final int WARP = 32;

        /** One thread for each of these items. */
        static Grid over(long items) {
            return new Grid(Math.ceilDiv(items, BLOCK), 1, 1, BLOCK);
        }
    }

    /** {@code arguments} are the fields of the source's {@code Arguments}. Those left out at the end are zero. */
    void launch(CudaSource source, String function, Grid grid, long... arguments);
}
