package io.bifocal.runtime.torch;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.bifocal.runtime.Native;
import io.bifocal.runtime.cuda.Gpu;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;

/** libtorch's {@code at::cuda::CUDAGraph}, which keeps what is allocated during a recording in a pool of its own. */
final class CudaGraph implements AutoCloseable {
    private static final String CLASS = "_ZN2at4cuda9CUDAGraph";

    /** Far more than the object needs in any version. */
    private static final int BYTES = 4096;

    /** Lets libraries load code and allocate during the recording. */
    private static final int RELAXED = 2;

    record Pool(long first, long second) {}

    private final Arena arena = Arena.ofShared();
    private final long self = arena.allocate(BYTES, 64).address();

    private CudaGraph() {
        // libtorch 2.8 gave the constructor a flag.
        if (TorchGpu.library().find(CLASS + "C1Eb").isPresent()) {
            TorchGpu.functions().attempt(CLASS + "C1Eb", self, 0);
        } else {
            TorchGpu.functions().attempt(CLASS + "C1Ev", self);
        }
    }

    static Pool newPool() {
        var signature = FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG));
        try (var arena = Arena.ofConfined()) {
            var pair = (MemorySegment)
                    new Native(TorchGpu.library(), "_ZN2at4cuda17graph_pool_handleEv", signature).call(arena);
            return new Pool(pair.getAtIndex(JAVA_LONG, 0), pair.getAtIndex(JAVA_LONG, 1));
        }
    }

    /** Records the GPU's part of some work, without running it. */
    static CudaGraph record(Gpu gpu, Pool pool, Runnable work) {
        var graph = new CudaGraph();
        TorchGpu.functions()
                .attempt(
                        CLASS + "13capture_beginESt4pairIyyE21cudaStreamCaptureMode",
                        graph.self,
                        pool.first,
                        pool.second,
                        RELAXED);
        try {
            work.run();
        } catch (RuntimeException e) {
            // Ending a spoilt recording throws in C++, which would end the JVM before this error was seen.
            if (gpu.recording()) {
                graph.end().close();
            }
            throw e;
        }
        return graph.end();
    }

    void replay() {
        TorchGpu.functions().attempt(CLASS + "6replayEv", self);
    }

    @Override
    public void close() {
        TorchGpu.functions().attempt(CLASS + "D1Ev", self);
        arena.close();
    }

    private CudaGraph end() {
        TorchGpu.functions().attempt(CLASS + "11capture_endEv", self);
        return this;
    }
}
