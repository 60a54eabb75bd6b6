package io.bifocal.runtime.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import io.bifocal.graph.Array;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.runtime.Feed;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan on a GPU as CUDA graphs, recorded once for each set of input shapes: launching its thousands of kernels
 * one by one would take longer than they run. The graphs share one pool of memory, since only one runs at a time.
 */
final class Replay implements AutoCloseable {
    private static final int MAX_RECORDINGS = 64;

    /** An input's fixed place on the GPU, and its way there. */
    private record Port(NDArray tensor, MemorySegment pinned) {}

    private record Recording(List<CudaGraph> passes, NDList outputs) {
        void close() {
            outputs.close();
            passes.forEach(CudaGraph::close);
        }
    }

    private final CompiledPlan plan;
    private final DeviceMemory memory;
    private final TorchGpu gpu;
    private final Arena arena = Arena.ofShared();
    private final NDArray factor;
    private final Map<List<?>, Port> ports = new HashMap<>();
    private final LinkedHashMap<List<Shape>, Recording> recordings = new LinkedHashMap<>(16, 0.75f, true);
    private final NDList directOutputs = new NDList();
    private CudaGraph.Pool pool = CudaGraph.newPool();

    /** libtorch sets up cuBLAS and cuDNN on each thread's first run, which therefore cannot be recorded. */
    private @Nullable Thread warm;

    /** What the last forward pass replayed; null if it ran directly. */
    private @Nullable Recording current;

    Replay(CompiledPlan plan, DeviceMemory memory, TorchGpu gpu) {
        this.plan = plan;
        this.memory = memory;
        this.gpu = gpu;
        factor = memory.upload(Array.scalar(0));
    }

    /** The outputs last until the next call. The caller must wait for them, which also frees the ports. */
    NDList forward(List<Source.Input> inputs, Map<String, Feed> feeds) {
        List<Shape> shapes =
                inputs.stream().map(input -> Feed.find(feeds, input).shape()).toList();
        List<NDArray> tensors = inputs.stream()
                .map(input -> send(input, Feed.find(feeds, input)))
                .toList();
        directOutputs.close();
        current = null;
        if (!Thread.currentThread().equals(warm)) {
            directOutputs.addAll(plan.forward(tensors));
            warm = plan.differentiates() ? null : Thread.currentThread();
            return directOutputs;
        }
        current = recordings.computeIfAbsent(shapes, _ -> record(tensors));
        if (recordings.size() > MAX_RECORDINGS) {
            gpu.driver().synchronize();
            recordings.pollFirstEntry().getValue().close();
        }
        current.passes.getFirst().replay();
        return current.outputs;
    }

    /** Returns while the GPU is still at work. */
    void backward(float value) {
        gpu.run(() -> {
            gpu.driver().set(Libtorch.memory(factor), value);
            if (current == null || !plan.differentiates()) {
                plan.backward(factor);
                warm = Thread.currentThread();
            } else {
                current.passes.getLast().replay();
            }
        });
    }

    @Override
    public void close() {
        gpu.run(() -> {
            gpu.driver().synchronize();
            recordings.values().forEach(Recording::close);
            ports.values().forEach(port -> port.tensor.close());
            directOutputs.close();
            factor.close();
            arena.close();
        });
    }

    private NDArray send(Source.Input input, Feed feed) {
        var type = TorchProgram.type(input);
        MemorySegment bytes = DeviceMemory.bytes(feed, type);
        Port port = ports.computeIfAbsent(
                List.of(input.name(), feed.shape()),
                _ -> new Port(memory.upload(feed, type), gpu.driver().pinned(bytes.byteSize(), arena)));
        port.pinned.copyFrom(bytes);
        gpu.driver().send(port.pinned, Libtorch.memory(port.tensor));
        return port.tensor;
    }

    private Recording record(List<NDArray> inputs) {
        if (recordings.isEmpty()) {
            // The direct run's memory would otherwise lie idle beside the pool. A pool ends with its last graph.
            memory.releaseCache();
            pool = CudaGraph.newPool();
        }
        var recording = new Recording(new ArrayList<>(), new NDList());
        try {
            recording.passes.add(
                    CudaGraph.record(gpu.driver(), pool, () -> recording.outputs.addAll(plan.forward(inputs))));
            if (plan.differentiates()) {
                recording.passes.add(CudaGraph.record(gpu.driver(), pool, () -> plan.backward(factor)));
            }
            return recording;
        } catch (RuntimeException e) {
            recording.close();
            throw e;
        }
    }
}
