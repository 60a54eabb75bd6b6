package io.bifocal.runtime.torch;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.engine.PtNDManager;
import ai.djl.pytorch.jni.JniUtils;
import com.sun.management.OperatingSystemMXBean;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Native;
import io.bifocal.runtime.cpu.Team;
import io.bifocal.runtime.cuda.CFunctions;
import io.bifocal.runtime.kernel.Buffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.management.ManagementFactory;

/** The only way into DJL: it starts the engine, with its reporting off, and reaches libtorch's C interface. */
public final class Libtorch {
    private static final Engine ENGINE = start();
    private static final SymbolLookup LIBRARY = SymbolLookup.libraryLookup("libtorch_cpu.so", Arena.global());
    private static final CFunctions FUNCTIONS = new CFunctions(LIBRARY, _ -> "libtorch has printed why");
    private static final OpenMp THREADS = new OpenMp(LIBRARY, JniUtils.getNumThreads());

    private Libtorch() {}

    /**
     * Loads libtorch if need be, and names what decides the bits of a result: device, library, and thread count or
     * card. Throws, with the reason, if the device is a GPU that is not there or fails its check against the CPU.
     */
    public static String describe(Device device) {
        String hardware = device.gpu() ? TorchGpu.of(device).driver().name() : THREADS.threads() + " threads";
        return "%s, libtorch %s, %s".formatted(device, version(), hardware);
    }

    /** All that a card has, or that the host or its container allows. */
    public static long memoryBytes(Device device) {
        return device.gpu()
                ? TorchGpu.of(device).driver().memoryBytes()
                : ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getTotalMemorySize();
    }

    static PtNDManager newManager(Device device) {
        return (PtNDManager)
                ENGINE.newBaseManager(device.gpu() ? ai.djl.Device.gpu(device.index()) : ai.djl.Device.cpu());
    }

    static String version() {
        return ENGINE.getVersion();
    }

    static Team threads() {
        return THREADS;
    }

    /** The address of a tensor's first element, with no bounds. It lasts as long as the tensor. */
    static MemorySegment memory(NDArray tensor) {
        return MemorySegment.ofAddress(ask("data_ptr", tensor)).reinterpret(Long.MAX_VALUE);
    }

    static Buffer buffer(NDArray tensor) {
        long[] lengths = tensor.getShape().getShape();
        long[] strides = MemorySegment.ofAddress(ask("strides", tensor))
                .reinterpret((long) lengths.length * Long.BYTES)
                .toArray(JAVA_LONG);
        return new Buffer(memory(tensor), ask("dtype", tensor) == Types.code(true), lengths, strides);
    }

    private static long ask(String property, NDArray tensor) {
        return FUNCTIONS.query("aoti_torch_get_" + property, ((PtNDArray) tensor).getHandle());
    }

    private static Engine start() {
        // Otherwise DJL asks a cloud metadata address where it runs, and downloads what it cannot find.
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("ai.djl.pytorch.graph_optimizer", "false");
        // By default an idle OpenMP thread spins for milliseconds. That gains nothing on idle cores, and
        // beside other busy processes it makes a step several times slower.
        if (System.getenv("GOMP_SPINCOUNT") == null && System.getenv("OMP_WAIT_POLICY") == null) {
            Native.setEnvironment("GOMP_SPINCOUNT", "1000");
        }

        Engine engine = Engine.getEngine("PyTorch");
        // libtorch counts the machine's cores; Java also knows a container's limit.
        JniUtils.setNumThreads(
                Math.min(JniUtils.getNumThreads(), Runtime.getRuntime().availableProcessors()));
        return engine;
    }
}
