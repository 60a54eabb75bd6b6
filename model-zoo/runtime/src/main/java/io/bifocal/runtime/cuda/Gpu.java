package io.bifocal.runtime.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.bifocal.data.BadInputException;
import io.bifocal.runtime.Device;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One GPU through NVIDIA's driver, with a stream for each lane of work. Use it from one thread at a time. */
public final class Gpu implements Launcher {
    /** One for each sensor. */
    public static final int LANES = 2;

    private static final int CAPABILITY_MAJOR = 75;
    private static final int CAPABILITY_MINOR = 76;
    private static final int NON_BLOCKING = 1;
    private static final int NO_TIMING = 2;
    private static final int CAPTURE_ACTIVE = 1;
    private static final int OWN_MARK = -1;
    private static final int STAGE_BYTES = 8 << 20;

    /** The driver reads a whole struct of arguments, and none is larger. */
    private static final int ARGUMENTS = 512;

    private final CFunctions driver;
    private final Nvrtc compiler;
    private final long handle;
    private final long context;
    private final int capability;
    private final long[] streams = new long[LANES];
    private final Map<CudaSource, Long> modules = new HashMap<>();
    private final Map<Integer, Long> events = new HashMap<>();
    private final MemorySegment stage;
    private int lane;

    /** Refuses, with the reason, a GPU that is not there. Only then does it ask for the compiler. */
    public Gpu(Device device, Supplier<Nvrtc> compiler) {
        try {
            driver = new CFunctions(SymbolLookup.libraryLookup("libcuda.so.1", Arena.global()), this::errorName);
            driver.call("cuInit", 0);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new BadInputException(
                    "Cannot use %s: NVIDIA's driver is missing or finds no GPU (%s). Check nvidia-smi."
                            .formatted(device, e.getMessage()));
        }
        long count = driver.create("cuDeviceGetCount");
        if (device.index() >= count) {
            throw new BadInputException(
                    "Cannot use %s: this machine's GPUs end at cuda:%d.".formatted(device, count - 1));
        }
        this.compiler = compiler.get();
        handle = driver.create("cuDeviceGet", device.index());
        capability = (int) (10 * driver.create("cuDeviceGetAttribute", CAPABILITY_MAJOR, handle)
                + driver.create("cuDeviceGetAttribute", CAPABILITY_MINOR, handle));
        context = driver.create("cuDevicePrimaryCtxRetain", handle);
        select(0);
        Arrays.setAll(streams, _ -> driver.create("cuStreamCreate", NON_BLOCKING));
        stage = pinned(STAGE_BYTES, Arena.global());
    }

    public String name() {
        try (var arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(256);
            driver.call("cuDeviceGetName", name.address(), name.byteSize(), handle);
            return name.getString(0);
        }
    }

    public long memoryBytes() {
        return driver.create("cuDeviceTotalMem_v2", handle);
    }

    /** Cards before Ampere only emulate it. */
    public boolean hasBfloat16() {
        return capability >= 80;
    }

    /** Sends this thread's later work to a lane, and gives the lane that it went to before. */
    public int select(int next) {
        driver.call("cuCtxSetCurrent", context);
        int previous = lane;
        lane = next;
        return previous;
    }

    public long stream() {
        return streams[lane];
    }

    @Override
    public void launch(CudaSource source, String function, Grid grid, long... arguments) {
        try (var arena = Arena.ofConfined()) {
            long module = modules.computeIfAbsent(
                    source,
                    _ -> driver.create(
                            "cuModuleLoadData",
                            arena.allocateFrom(JAVA_BYTE, compiler.compile(source, capability))
                                    .address()));
            long kernel = driver.create(
                    "cuModuleGetFunction", module, arena.allocateFrom(function).address());
            long struct = arena.allocateFrom(JAVA_LONG, Arrays.copyOf(arguments, ARGUMENTS))
                    .address();
            long list = arena.allocateFrom(JAVA_LONG, struct).address();
            driver.call(
                    "cuLaunchKernel", kernel, grid.x(), grid.y(), grid.z(), grid.threads(), 1, 1, 0, stream(), list, 0);
        }
    }

    /** Marks the end of a lane's work so far, under a number from zero up. */
    public void mark(int onLane, int number) {
        driver.call("cuEventRecord", event(number), streams[onLane]);
    }

    /** Holds a lane's later work until a mark is reached. */
    public void await(int onLane, int number) {
        driver.call("cuStreamWaitEvent", streams[onLane], event(number), 0);
    }

    /** Holds the other lanes' later work until the first has caught up. */
    public void fork() {
        mark(0, OWN_MARK);
        IntStream.range(1, LANES).forEach(other -> await(other, OWN_MARK));
    }

    /** Holds the first lane's later work until the others have caught up. In a spoilt recording it does nothing. */
    public void join() {
        for (int other = 1; other < LANES; other++) {
            if (driver.query("cuStreamIsCapturing", streams[other]) <= CAPTURE_ACTIVE) {
                mark(other, OWN_MARK);
                await(0, OWN_MARK);
            }
        }
    }

    /** Whether the lane is recording a graph that no error has spoilt. */
    public boolean recording() {
        return driver.query("cuStreamIsCapturing", stream()) == CAPTURE_ACTIVE;
    }

    /** Host memory from which {@link #send} need not copy first. */
    public MemorySegment pinned(long bytes, Arena arena) {
        return MemorySegment.ofAddress(driver.create("cuMemAllocHost_v2", bytes))
                .reinterpret(bytes, arena, memory -> driver.attempt("cuMemFreeHost", memory.address()));
    }

    /** Returns at once: {@code pinned} must stay as it is until the lane has caught up. */
    public void send(MemorySegment pinned, MemorySegment to) {
        driver.call("cuMemcpyHtoDAsync_v2", to.address(), pinned.address(), pinned.byteSize(), stream());
    }

    /** From any host memory, once the lane has caught up. */
    public void copyIn(MemorySegment from, MemorySegment to) {
        for (long at = 0; at < from.byteSize(); at += STAGE_BYTES) {
            long length = Math.min(from.byteSize() - at, STAGE_BYTES);
            send(stage.asSlice(0, length).copyFrom(from.asSlice(at, length)), to.asSlice(at));
            synchronize();
        }
    }

    /** To any host memory, once the lane has caught up. */
    public void copyOut(MemorySegment from, MemorySegment to) {
        for (long at = 0; at < to.byteSize(); at += STAGE_BYTES) {
            long length = Math.min(to.byteSize() - at, STAGE_BYTES);
            driver.call("cuMemcpyDtoHAsync_v2", stage.address(), from.address() + at, length, stream());
            synchronize();
            MemorySegment.copy(stage, 0, to, at, length);
        }
    }

    public void set(MemorySegment scalar, float value) {
        driver.call("cuMemsetD32Async", scalar.address(), Float.floatToIntBits(value), 1, stream());
    }

    public void synchronize() {
        driver.call("cuStreamSynchronize", stream());
    }

    private long event(int number) {
        return events.computeIfAbsent(number, _ -> driver.create("cuEventCreate", NO_TIMING));
    }

    private String errorName(int status) {
        return CFunctions.string(driver.query("cuGetErrorName", status));
    }
}
