package io.bifocal.runtime.torch;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.engine.PtNDManager;
import ai.djl.pytorch.jni.JniUtils;
import io.bifocal.data.BadInputException;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Native;
import io.bifocal.runtime.scan.ScanKernel;
import io.bifocal.runtime.scan.VectorScan;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** The only way into DJL: it starts the engine, with its reporting off, and reaches libtorch's C interface. */
public final class Libtorch {
    private static final Engine ENGINE = start();
    private static final SymbolLookup LIBRARY = SymbolLookup.libraryLookup("libtorch_cpu.so", Arena.global());
    private static final Native DATA =
            new Native(LIBRARY, "aoti_torch_get_data_ptr", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS));
    private static final OpenMp THREADS = new OpenMp(LIBRARY, JniUtils.getNumThreads());

    private Libtorch() {}

    /** Loads libtorch if need be, and names what decides the bits of a result: device, library and thread count. */
    public static String describe(Device device) {
        return "%s, libtorch %s, %d threads".formatted(device, ENGINE.getVersion(), THREADS.threads());
    }

    static PtNDManager newManager(Device device) {
        return (PtNDManager)
                ENGINE.newBaseManager(device.gpu() ? ai.djl.Device.gpu(device.index()) : ai.djl.Device.cpu());
    }

    static ScanKernel scanKernel(Device device) {
        if (device.gpu()) {
            throw new BadInputException("The scan has no kernel for " + device + ". Use the CPU.");
        }
        return new VectorScan(THREADS);
    }

    /** The address of a contiguous tensor's first element, with no bounds. It lasts as long as the tensor. */
    static MemorySegment memory(NDArray tensor) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment pointer = arena.allocate(ADDRESS);
            DATA.call(((PtNDArray) tensor).getHandle(), pointer);
            return pointer.get(ADDRESS, 0).reinterpret(Long.MAX_VALUE);
        }
    }

    private static Engine start() {
        // Otherwise DJL asks a cloud metadata address where it runs, and downloads what it cannot find.
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("ai.djl.pytorch.graph_optimizer", "false");
        Engine engine = Engine.getEngine("PyTorch");
        // libtorch counts the machine's cores; Java also knows a container's limit.
        JniUtils.setNumThreads(
                Math.min(JniUtils.getNumThreads(), Runtime.getRuntime().availableProcessors()));
        return engine;
    }
}
