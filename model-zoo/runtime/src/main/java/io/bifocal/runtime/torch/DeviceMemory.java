package io.bifocal.runtime.torch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.pytorch.engine.PtNDManager;
import io.bifocal.graph.Array;
import io.bifocal.graph.Shape;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Native;
import io.bifocal.runtime.cuda.Launcher;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Named tensors that stay on a device, for programs to share: parameters, and an optimiser's state. */
public final class DeviceMemory implements AutoCloseable {
    private final Device device;
    private final @Nullable TorchGpu gpu;
    private final PtNDManager manager;

    /** DJL's own copies between devices would each leave a new manager behind. */
    private final NDManager host;

    private final Map<String, NDArray> tensors = new LinkedHashMap<>();
    private final Map<String, NDArray> gradients = new LinkedHashMap<>();

    public DeviceMemory(Device device) {
        this(device, device.gpu() ? TorchGpu.of(device) : null);
    }

    DeviceMemory(Device device, @Nullable TorchGpu gpu) {
        this.device = device;
        this.gpu = gpu;
        manager = Libtorch.newManager(device);
        host = manager.newSubManager(ai.djl.Device.cpu());
    }

    public Device device() {
        return device;
    }

    public void put(String name, Array value) {
        tensors.put(name, upload(value));
    }

    /** A host copy of the tensor as it is now. */
    public Array fetch(String name) {
        return download(get(name));
    }

    public Map<String, Array> fetchAll() {
        return tensors.keySet().stream().collect(toMap(name -> name, this::fetch));
    }

    /** A host copy of what backward passes have added up for a parameter. */
    public Array fetchGradient(String name) {
        return download(gradient(name));
    }

    @Override
    public void close() {
        manager.close();
        Native.returnFreedMemory();
    }

    PtNDManager manager() {
        return manager;
    }

    NDArray get(String name) {
        return requireNonNull(tensors.get(name), name);
    }

    /** Where a parameter's gradient adds up. It starts at zero. */
    NDArray gradient(String name) {
        return gradients.computeIfAbsent(name, _ -> onDevice(() -> get(name).zerosLike()));
    }

    @Nullable
    TorchGpu gpu() {
        return gpu;
    }

    @Nullable
    Launcher launcher() {
        return gpu == null ? null : gpu.driver();
    }

    Precision trainingPrecision() {
        return gpu != null && gpu.driver().hasBfloat16() ? Precision.MIXED : Precision.FLOAT32;
    }

    /** All work on the tensors goes through here, which on a GPU puts it in order on one stream. */
    <T> T onDevice(Supplier<T> work) {
        return gpu == null ? work.get() : gpu.get(work);
    }

    /** Gives libtorch's idle GPU memory back. Its C interface has no call for that, but it does so before it fails. */
    void releaseCache() {
        try {
            manager.create(new ai.djl.ndarray.types.Shape(1L << 50), DataType.UINT8)
                    .close();
        } catch (EngineException _) {
            // No card has a petabyte.
        }
    }

    /** A scalar stays on the host, from where any device's operators take it as a plain number. */
    NDArray constant(Array value) {
        return value.shape().rank() == 0 ? onHost(Feed.of(value), DataType.FLOAT32) : upload(value);
    }

    NDArray upload(Array value) {
        return upload(Feed.of(value), DataType.FLOAT32);
    }

    NDArray upload(Feed feed, DataType type) {
        if (gpu == null) {
            return onHost(feed, type);
        }
        return gpu.get(() -> {
            NDArray tensor = allocate(manager, feed.shape(), type);
            gpu.driver().copyIn(bytes(feed, type), Libtorch.memory(tensor));
            return tensor;
        });
    }

    /** Copies into memory that libtorch owns. DJL's own way lends it a buffer, which a script could outlive. */
    NDArray onHost(Feed feed, DataType type) {
        NDArray tensor = allocate(host, feed.shape(), type);
        Libtorch.memory(tensor).copyFrom(bytes(feed, type));
        return tensor;
    }

    /** The tensor must be contiguous float32. */
    Array download(NDArray tensor) {
        Shape shape = Shape.of(Arrays.stream(tensor.getShape().getShape())
                .mapToInt(Math::toIntExact)
                .toArray());
        var values = new float[Math.toIntExact(shape.size())];
        MemorySegment to = MemorySegment.ofArray(values);
        if (gpu != null && tensor.getDevice().isGpu()) {
            gpu.run(() -> gpu.driver().copyOut(Libtorch.memory(tensor), to));
        } else {
            to.copyFrom(Libtorch.memory(tensor).asSlice(0, to.byteSize()));
        }
        return new Array(shape, values);
    }

    static MemorySegment bytes(Feed feed, DataType type) {
        return feed.memory().asSlice(0, feed.shape().size() * type.getNumOfBytes());
    }

    private static NDArray allocate(NDManager owner, Shape shape, DataType type) {
        long[] lengths = shape.lengths().stream().mapToLong(Integer::longValue).toArray();
        return owner.create(new ai.djl.ndarray.types.Shape(lengths), type);
    }
}
