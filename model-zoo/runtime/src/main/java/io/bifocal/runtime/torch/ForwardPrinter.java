package io.bifocal.runtime.torch;

import static io.bifocal.runtime.torch.TorchOps.call;

import io.bifocal.graph.Plan;
import io.bifocal.graph.Product;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.kernel.Kernel;
import io.bifocal.runtime.kernel.Kernel.Form;
import io.bifocal.runtime.torch.Pass.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Prints a plan's forward pass, a step for each segment. The first step takes the inputs in plan order, and the last
 * returns the outputs. For each of its kernels, a step returns the operands, the saved floats and the empty result.
 *
 * <p>A segment reads what it did not make through a detached leaf, so each has an autograd graph of its own.
 */
final class ForwardPrinter {
    /** A leaf, under its key in {@code live}, and the value that its gradient goes to. */
    record Leaf(String key, Tensor value, boolean low) {}

    final Plan plan;
    final Segments segments;
    final Bindings bindings;
    final Types types;
    final Pass pass = Pass.forward();
    private final Map<Integer, Set<Leaf>> leaves = new HashMap<>();

    ForwardPrinter(Plan plan, Segments segments, Bindings bindings, Types types) {
        this.plan = plan;
        this.segments = segments;
        this.bindings = bindings;
        this.types = types;
        Step first = pass.add(0);
        first.method.line(call("clear", "live"));
        List<Source.Input> inputs = plan.sources(Source.Input.class);
        IntStream.range(0, inputs.size()).forEach(i -> first.keep("input" + i, "t[%d]".formatted(i)));
        for (int segment = 0; segment < segments.count(); segment++) {
            if (!segments.nodes(segment).isEmpty()) {
                print(segment, pass.add(segments.lane(segment)), inputs);
            }
        }
        bindings.refreshCopies(first.method);
        Step last = pass.add(0);
        for (Tensor output : plan.outputs().values()) {
            last.method.result(call("contiguous", detached(output, false, segments.count(), last)));
        }
        if (plan.loss() == null) {
            last.method.line(call("clear", "live"));
        }
    }

    static String rootKey(Tensor node) {
        return "root" + node.id();
    }

    /** Of a kernel's operand, or after the last one of its saved floats. */
    static String argumentKey(Tensor node, int index) {
        return "argument" + node.id() + "_" + index;
    }

    static String empty(String like, Object size, boolean low) {
        return call("new_empty", like, size, "dtype=" + Types.code(low));
    }

    Set<Leaf> leaves(int segment) {
        return leaves.computeIfAbsent(segment, _ -> new LinkedHashSet<>());
    }

    /** The type in which a kernel takes an operand. */
    boolean takesLow(Tensor node, Kernel kernel, int operand) {
        return switch (kernel.form(operand)) {
            case MAP -> types.low(node);
            case WEIGHT -> false;
            case ANY -> types.low(kernel.operands().get(operand));
        };
    }

    private void print(int segment, Step step, List<Source.Input> inputs) {
        for (Tensor node : segments.nodes(segment)) {
            Kernel kernel = segments.kernel(node);
            String expression;
            if (node.op() instanceof Source.Input input) {
                expression = call("to", step.take("input" + inputs.indexOf(input)), Types.code(false));
            } else if (kernel != null) {
                expression = prepare(node, kernel, step);
            } else {
                List<String> operands = IntStream.range(0, node.operands().size())
                        .mapToObj(i -> operand(node, i, step))
                        .toList();
                expression = TorchOps.expression(node, operands, step.method::local, types.takesLow(node, 0));
            }
            step.method.line(name(node) + " = " + expression);
            if (segments.lastUse(node) > segment) {
                step.keep(name(node), name(node));
            }
            if (segments.root(node)) {
                step.keep(rootKey(node), name(node));
            }
        }
    }

    /** Returns the kernel's arguments from the step, and gives the expression of the empty result. */
    private String prepare(Tensor node, Kernel kernel, Step step) {
        var arguments = new ArrayList<String>();
        for (int i = 0; i < kernel.operands().size(); i++) {
            String value = detached(kernel.operands().get(i), takesLow(node, kernel, i), segments.of(node), step);
            arguments.add(step.method.local(kernel.form(i) == Form.ANY ? value : call("contiguous", value)));
        }
        String like = kernel.form(0) == Form.ANY ? call("broadcast_tensors", arguments) + "[0]" : arguments.getFirst();
        String saved = "saved" + node.id();
        step.method.line(saved + " = " + empty(like, List.of(call("size", like, 0), kernel.savedFloats()), false));
        arguments.add(saved);
        if (plan.hasGradient(node)) {
            IntStream.range(0, arguments.size()).forEach(i -> step.keep(argumentKey(node, i), arguments.get(i)));
        }
        arguments.forEach(step.method::result);
        step.method.result(name(node));
        step.kernels.add(kernel);
        boolean resizes = node.op() instanceof Product.Resample;
        List<Integer> lengths = node.shape().lengths();
        return empty(
                like,
                resizes
                        ? call("add", List.of(call("size", like, 0)), lengths.subList(1, lengths.size()))
                        : call("size", like),
                types.low(node));
    }

    /** An operand for one of libtorch's operators. */
    private String operand(Tensor node, int index, Step step) {
        Tensor value = node.operands().get(index);
        int segment = segments.of(node);
        boolean low = types.takesLow(node, index);
        boolean bound = bindings.bound(value);
        String read = bound
                ? bindings.read(value, low, node.op() instanceof Product.Conv && index == 1)
                : read(value, segment, step);
        boolean readLow = bound ? low : types.low(value);
        if (plan.hasGradient(value) && (bound || segments.of(value) < segment)) {
            read = step.method.local(call("requires_grad_", call("detach", read)));
            var leaf = new Leaf("leaf" + segment + read, bindings.origin(value), readLow);
            if (plan.hasGradient(node) && leaves(segment).add(leaf)) {
                step.keep(leaf.key, read);
            }
        }
        return low == readLow ? read : step.method.local(Types.cast(read, readLow, low));
    }

    private String detached(Tensor value, boolean low, int segment, Step step) {
        return bindings.bound(value)
                ? bindings.read(value, low, false)
                : Types.cast(call("detach", read(value, segment, step)), types.low(value), low);
    }

    private String read(Tensor value, int segment, Step step) {
        if (segments.of(value) == segment) {
            return name(value);
        }
        return segments.lastUse(value) == segment ? step.take(name(value)) : step.peek(name(value));
    }

    private static String name(Tensor node) {
        return "v" + node.id();
    }
}
