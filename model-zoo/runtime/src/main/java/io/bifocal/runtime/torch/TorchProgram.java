package io.bifocal.runtime.torch;

import static io.bifocal.runtime.torch.ProgramPrinter.BACKWARD_ARGUMENTS;
import static io.bifocal.runtime.torch.ProgramPrinter.FORWARD_ARGUMENTS;
import static java.util.Objects.requireNonNull;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import io.bifocal.graph.Array;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Scan;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.scan.ScanKernel;
import io.bifocal.runtime.scan.ScanOperands;
import io.bifocal.runtime.scan.ScanSize;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A plan that runs on libtorch, with the scan kernel at each cut. Use it from one thread at a time. */
public final class TorchProgram implements AutoCloseable {
    private final Plan plan;
    private final DeviceMemory memory;
    private final ScanKernel kernel;
    private final List<Source.Input> inputs;
    private final List<List<Tensor>> cuts;
    private final Map<Tensor, ScanSize> scanSizes = new HashMap<>();
    private final NDList constants = new NDList();
    private final ScriptModule module;

    /** Finds each parameter in {@code memory} under its name. */
    public TorchProgram(Plan plan, DeviceMemory memory) {
        this.plan = plan;
        this.memory = memory;
        kernel = Libtorch.scanKernel(memory.device());
        inputs = plan.sources(Source.Input.class);
        var segments = new Segments(plan);
        cuts = IntStream.range(0, segments.count()).mapToObj(segments::scans).toList();
        var tables = new HashMap<List<?>, int[][]>();
        var bound = new ArrayList<NDArray>();
        for (Tensor node : plan.nodes()) {
            switch (node.op()) {
                case Source.Parameter parameter -> bound.add(memory.get(parameter.name()));
                case Source.Constant constant -> {
                    constants.add(memory.constant(constant.array()));
                    bound.add(constants.getLast());
                }
                case Scan scan ->
                    scanSizes.put(
                            node,
                            ScanSize.of(
                                    node,
                                    tables.computeIfAbsent(
                                            List.of(scan, node.height(), node.width()),
                                            _ -> scan.table(node.height(), node.width()))));
                default -> {}
            }
        }
        plan.trained().forEach(parameter -> memory.get(parameter.name()).setRequiresGradient(true));
        Script script =
                ProgramPrinter.print(plan, segments, scan -> kernel.savedFloats(requireNonNull(scanSizes.get(scan))));
        module = new ScriptModule(script, memory, bound, plan.loss() != null);
    }

    /** The plan's outputs. */
    public Map<String, Array> forward(Map<String, Feed> feeds) {
        try (var arguments = new NDList()) {
            inputs.forEach(input -> arguments.add(
                    memory.upload(Feed.find(feeds, input), input.bytes() ? DataType.UINT8 : DataType.FLOAT32)));
            for (int segment = 0; ; segment++) {
                try (NDList results = module.call("forward" + segment, segment == 0 ? arguments : List.of())) {
                    if (segment == cuts.size() - 1) {
                        var outputs = new LinkedHashMap<String, Array>();
                        plan.outputs()
                                .keySet()
                                .forEach(name -> outputs.put(name, memory.download(results.get(outputs.size()))));
                        return outputs;
                    }
                    atCut(
                            cuts.get(segment),
                            results,
                            FORWARD_ARGUMENTS,
                            (size, operands, rest) -> kernel.forward(size, operands, rest.get(1), rest.get(0)));
                }
            }
        }
    }

    /** After {@link #forward}: adds the gradient of {@code factor} × loss to that of each parameter that trains. */
    public void backward(double factor) {
        try (NDArray seed = memory.upload(Array.scalar(factor))) {
            for (int segment = cuts.size() - 1; segment >= 0; segment--) {
                try (NDList results = module.call("backward" + segment, List.of(seed))) {
                    List<Tensor> scans = segment == 0
                            ? List.of()
                            : cuts.get(segment - 1).stream()
                                    .filter(plan::hasGradient)
                                    .toList();
                    atCut(
                            scans,
                            results,
                            BACKWARD_ARGUMENTS,
                            (size, operands, rest) -> kernel.backward(
                                    size,
                                    operands,
                                    rest.get(0),
                                    rest.get(1),
                                    ScanOperands.of(rest.subList(2, rest.size()))));
                }
            }
        }
    }

    @Override
    public void close() {
        module.close();
        constants.close();
    }

    private interface KernelCall {
        void run(ScanSize size, ScanOperands operands, List<MemorySegment> rest);
    }

    private void atCut(List<Tensor> scans, NDList tensors, int each, KernelCall call) {
        for (int i = 0; i < scans.size(); i++) {
            List<MemorySegment> arguments = tensors.subList(i * each, (i + 1) * each).stream()
                    .map(Libtorch::memory)
                    .toList();
            int batch = Math.toIntExact(tensors.get(i * each).getShape().get(0));
            ScanSize size = requireNonNull(scanSizes.get(scans.get(i))).withBatch(batch);
            call.run(size, ScanOperands.of(arguments), arguments.subList(Scan.OPERANDS, each));
        }
    }
}
