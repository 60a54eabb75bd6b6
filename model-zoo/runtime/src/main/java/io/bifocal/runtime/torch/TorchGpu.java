package io.bifocal.runtime.torch;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import ai.djl.engine.EngineException;
import io.bifocal.data.BadInputException;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Native;
import io.bifocal.runtime.cuda.CFunctions;
import io.bifocal.runtime.cuda.Gpu;
import io.bifocal.runtime.cuda.Nvrtc;
import io.bifocal.runtime.torch.Pass.Step;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.SymbolLookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A GPU that libtorch and Bifocal's kernels share, on the same streams. It serves one thread at a time. */
final class TorchGpu {
    private static final Map<Device, TorchGpu> CHECKED = new HashMap<>();

    private final Device device;
    private final Gpu driver;

    /** Loads on first use, since a libtorch for the CPU has no such library. */
    private static final class Library {
        static final SymbolLookup LOOKUP = SymbolLookup.libraryLookup("libtorch_cuda.so", Arena.global());
        static final CFunctions FUNCTIONS = new CFunctions(LOOKUP, _ -> "libtorch has printed why");
    }

    private TorchGpu(Device device) {
        this.device = device;
        driver = new Gpu(device, () -> compiler(device));
        int count = (byte) functions().attempt("_ZN3c104cuda12device_countEv");
        if (device.index() >= count) {
            throw new BadInputException("Cannot use %s: libtorch can use %d GPUs. Is NVIDIA's driver too old for it?"
                    .formatted(device, count));
        }
        makeRepeatable();
    }

    /** On a GPU's first use, checks it against the CPU. Throws, with the reason, if it is not there or not right. */
    static synchronized TorchGpu of(Device device) {
        return CHECKED.computeIfAbsent(device, _ -> {
            var gpu = new TorchGpu(device);
            GpuCheck.run(() -> new DeviceMemory(device, gpu));
            return gpu;
        });
    }

    static SymbolLookup library() {
        return Library.LOOKUP;
    }

    static CFunctions functions() {
        return Library.FUNCTIONS;
    }

    Gpu driver() {
        return driver;
    }

    /** Sends what the work launches to the first lane. */
    <T> T get(Supplier<T> work) {
        return on(0, work);
    }

    void run(Runnable work) {
        run(0, work);
    }

    /** Within {@link #run}: the steps follow the first lane's work so far, and its later work follows them all. */
    void runOnLanes(List<Step> steps, Consumer<Step> action) {
        driver.fork();
        try {
            for (Step step : steps) {
                step.awaits.stream().filter(number -> number > 0).forEach(number -> driver.await(step.lane, number));
                run(step.lane, () -> action.accept(step));
                if (step.awaited) {
                    driver.mark(step.lane, step.number);
                }
            }
        } finally {
            driver.join();
        }
    }

    private void run(int lane, Runnable work) {
        on(lane, () -> {
            work.run();
            return true;
        });
    }

    private synchronized <T> T on(int lane, Supplier<T> work) {
        int previous = driver.select(lane);
        long guard = functions().query("aoti_torch_create_cuda_stream_guard", driver.stream(), device.index());
        try {
            return work.get();
        } catch (EngineException | IllegalStateException e) {
            // libtorch, the driver, and cuBLAS or cuDNN each have their own words for it.
            boolean full = String.valueOf(e.getMessage()).matches("(?is).*(out.of.memory|ALLOC_FAILED).*");
            throw full ? new GpuMemoryException(device, e) : e;
        } finally {
            functions().attempt("aoti_torch_delete_cuda_stream_guard", guard);
            driver.select(previous);
        }
    }

    private static Nvrtc compiler(Device device) {
        String version = Libtorch.version();
        try {
            return new Nvrtc(SymbolLookup.libraryLookup("libcaffe2_nvrtc.so", Arena.global()), Nvrtc.defaultCache());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "Cannot use %s: this libtorch %s is built for the CPU alone. docs/gpu.md says how to get one for CUDA."
                            .formatted(device, version));
        }
    }

    private static void makeRepeatable() {
        Native.setEnvironment("CUBLAS_WORKSPACE_CONFIG", ":4096:8");
        long context = (long) new Native(library(), "_ZN2at13globalContextEv", FunctionDescriptor.of(JAVA_LONG)).call();
        String setter = "_ZN2at7Context";
        functions().attempt(setter + "26setDeterministicAlgorithmsEbb", context, 1, 0);
        functions().attempt(setter + "21setDeterministicCuDNNEb", context, 1);
        functions().attempt(setter + "17setBenchmarkCuDNNEb", context, 0);
        functions().attempt(setter + "17setAllowTF32CuDNNEb", context, 0);
        // Deterministic mode would also fill every new tensor, at the cost of a pass over it.
        functions().attempt(setter + "39setDeterministicFillUninitializedMemoryEb", context, 0);
    }
}
