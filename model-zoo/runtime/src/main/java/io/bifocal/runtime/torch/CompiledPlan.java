package io.bifocal.runtime.torch;

import static java.lang.foreign.MemorySegment.ofArray;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Scan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.cpu.CpuKernels;
import io.bifocal.runtime.cpu.VectorScan;
import io.bifocal.runtime.cuda.Context;
import io.bifocal.runtime.cuda.CudaScan;
import io.bifocal.runtime.cuda.Fusion;
import io.bifocal.runtime.cuda.Gpu;
import io.bifocal.runtime.cuda.Launcher;
import io.bifocal.runtime.cuda.Workspace;
import io.bifocal.runtime.kernel.Buffer;
import io.bifocal.runtime.kernel.Kernel;
import io.bifocal.runtime.scan.ScanKernel;
import io.bifocal.runtime.scan.ScanSize;
import io.bifocal.runtime.torch.Pass.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A plan as a loaded script, with kernels at its cuts. It works on tensors that are already on the device. */
final class CompiledPlan implements Workspace, AutoCloseable {
    private final DeviceMemory memory;
    private final NDList constants = new NDList();
    private final NDList scratch = new NDList();
    private final Pass forward;
    private final @Nullable Pass backward;
    private final ScriptModule module;

    /** With a {@code launcher}, it uses the CUDA kernels; without, the CPU's. */
    CompiledPlan(Plan given, DeviceMemory memory, Precision precision, @Nullable Launcher launcher) {
        this.memory = memory;
        Plan plan = given.loss() == null ? Folding.apply(given, launcher != null) : given;
        var bindings = new Bindings(plan);
        Predicate<Tensor> varies = node -> !bindings.bound(node);
        var kernels = new HashMap<Tensor, Kernel>();
        if (launcher == null) {
            if (precision == Precision.FLOAT32) {
                kernels.putAll(CpuKernels.of(plan, varies, Libtorch.threads()));
            }
            addScans(plan, new VectorScan(Libtorch.threads()), kernels);
        } else {
            var context = new Context(launcher, this);
            kernels.putAll(Fusion.kernels(plan, varies, context));
            addScans(plan, new CudaScan(context, precision == Precision.MIXED), kernels);
        }
        var segments = new Segments(plan, bindings::bound, kernels, launcher == null ? 1 : Gpu.LANES);
        var printer =
                new ForwardPrinter(plan, segments, bindings, new Types(plan, precision, varies, launcher != null));
        forward = printer.pass;
        backward = plan.loss() == null ? null : new BackwardPrinter(printer, plan.loss()).pass;
        var methods = new ArrayList<>(List.of(bindings.prepare()));
        forward.steps().forEach(step -> methods.add(step.method));
        if (backward != null) {
            backward.steps().forEach(step -> methods.add(step.method));
        }
        module = new ScriptModule(new Script(methods), memory, bind(bindings), backward != null);
        module.call(methods.getFirst().name(), List.of()).close();
    }

    boolean differentiates() {
        return backward != null;
    }

    /** From the inputs, in plan order, to the outputs, which the caller closes. */
    NDList forward(List<NDArray> inputs) {
        return run(forward, inputs);
    }

    void backward(NDArray factor) {
        if (backward == null) {
            throw new IllegalStateException("This plan has no loss.");
        }
        run(backward, List.of(factor)).close();
    }

    @Override
    public long scratch(long bytes) {
        scratch.add(memory.manager().create(new ai.djl.ndarray.types.Shape(bytes), DataType.UINT8));
        return Libtorch.memory(scratch.getLast()).address();
    }

    @Override
    public long constant(int[] values) {
        constants.add(memory.upload(new Feed(Shape.of(values.length), ofArray(values)), DataType.INT32));
        return Libtorch.memory(constants.getLast()).address();
    }

    @Override
    public void close() {
        module.close();
        constants.close();
    }

    private static void addScans(Plan plan, ScanKernel kernel, Map<Tensor, Kernel> kernels) {
        var tables = new HashMap<List<?>, int[][]>();
        for (Tensor node : plan.nodes()) {
            if (node.op() instanceof Scan scan) {
                int[][] orders = tables.computeIfAbsent(
                        List.of(scan, node.height(), node.width()), _ -> scan.table(node.height(), node.width()));
                kernels.put(node, new ScanCall(kernel, ScanSize.of(node, orders), node.operands()));
            }
        }
    }

    private List<NDArray> bind(Bindings bindings) {
        var bound = new ArrayList<NDArray>();
        for (Tensor node : bindings.sources()) {
            if (node.op() instanceof Source.Constant constant) {
                constants.add(memory.constant(constant.array()));
                bound.add(constants.getLast());
            } else {
                bound.add(memory.get(((Source.Parameter) node.op()).name()));
            }
        }
        bindings.trained().forEach(node -> bound.add(memory.gradient(((Source.Parameter) node.op()).name())));
        return bound;
    }

    private NDList run(Pass pass, List<NDArray> arguments) {
        List<Step> steps = pass.steps();
        module.call(steps.getFirst().method.name(), arguments).close();
        List<Step> between = steps.subList(1, steps.size() - 1);
        boolean forwards = pass.equals(forward);
        TorchGpu gpu = memory.gpu();
        if (gpu == null) {
            between.forEach(step -> run(step, forwards));
        } else {
            gpu.runOnLanes(between, step -> run(step, forwards));
        }
        return module.call(steps.getLast().method.name(), List.of());
    }

    private void run(Step step, boolean forwards) {
        try (NDList tensors = module.call(step.method.name(), List.of())) {
            List<Buffer> rest = tensors.stream().map(Libtorch::buffer).toList();
            for (Kernel kernel : step.kernels) {
                int count = kernel.operands().size();
                int end = forwards ? count + 2 : 2 * count + 2;
                try (scratch) {
                    if (forwards) {
                        kernel.forward(rest.subList(0, count), rest.get(count), rest.get(count + 1));
                    } else {
                        kernel.backward(
                                rest.subList(0, count),
                                rest.get(count),
                                rest.get(count + 1),
                                rest.subList(count + 2, end));
                    }
                }
                rest = rest.subList(end, rest.size());
            }
        }
    }
}
