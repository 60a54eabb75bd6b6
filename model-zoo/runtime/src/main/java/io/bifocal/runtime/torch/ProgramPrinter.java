package io.bifocal.runtime.torch;

import static io.bifocal.runtime.torch.TorchOps.call;

import io.bifocal.graph.Plan;
import io.bifocal.graph.Scan;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Prints a plan as the methods {@code forwardN} and {@code backwardN}, one pair for each segment.
 *
 * <p>A value that crosses a cut is detached there, so each segment has an autograd graph of its own. The gradient that
 * later segments leave on the detached copy seeds the original. Each method ends by returning what the scan kernel
 * needs at the next cut, results included, which the kernel fills in place.
 */
final class ProgramPrinter {
    /** A forward method returns this many tensors per scan: the operands, the saved states and the result. */
    static final int FORWARD_ARGUMENTS = Scan.OPERANDS + 2;

    /** A backward method: the operands, the saved states, the result's gradient and the operands' gradients. */
    static final int BACKWARD_ARGUMENTS = 2 * Scan.OPERANDS + 2;

    private static final int FLOAT32 = 6;

    private final Script script = new Script();
    private final Plan plan;
    private final Segments segments;
    private final Map<Tensor, Integer> boundIndex = new HashMap<>();
    private final ToLongFunction<Tensor> savedFloats;

    /** The local variables of the method in hand, by the expression that each holds. */
    private final Map<String, String> locals = new HashMap<>();

    private ProgramPrinter(Plan plan, Segments segments, ToLongFunction<Tensor> savedFloats) {
        this.plan = plan;
        this.segments = segments;
        this.savedFloats = savedFloats;
        plan.nodes().stream().filter(Segments::bound).forEach(node -> boundIndex.put(node, boundIndex.size()));
    }

    /** The script is bound to the parameters and constants, and {@code forward0} takes the inputs, in plan order. */
    static Script print(Plan plan, Segments segments, ToLongFunction<Tensor> savedFloats) {
        var printer = new ProgramPrinter(plan, segments, savedFloats);
        for (int segment = 0; segment < segments.count(); segment++) {
            printer.forward(segment);
            if (plan.loss() != null) {
                printer.backward(segment);
            }
        }
        return printer.script;
    }

    private void forward(int segment) {
        begin("forward" + segment);
        if (segment == 0) {
            script.line(call("clear", "live"));
        }
        var results = new ArrayList<String>();
        int inputs = 0;
        for (Tensor node : segments.nodes(segment)) {
            List<String> operands = node.operands().stream()
                    .map(operand -> read(operand, segment))
                    .toList();
            String expression = switch (node.op()) {
                case Source.Input _ -> call("to", "t[%d]".formatted(inputs++), FLOAT32);
                case Scan _ -> prepareScan(node, operands, results);
                default -> TorchOps.expression(node, operands, this::local);
            };
            script.line(name(node) + " = " + expression);
            if (segments.gradientFromLater(node)) {
                keep(name(node), call("requires_grad_", call("detach", name(node))));
                if (!(node.op() instanceof Scan)) {
                    keep(original(node), name(node));
                }
            } else if (segments.lastUse(node) > segment) {
                keep(name(node), name(node));
            }
        }
        if (segment == segments.count() - 1) {
            plan.outputs()
                    .values()
                    .forEach(output -> results.add(call("contiguous", call("detach", read(output, segment)))));
            if (plan.loss() != null) {
                keep("loss", read(plan.loss(), segment));
            }
        }
        script.end(Script.list(results));
    }

    /** Adds the kernel's arguments to {@code results}, and gives the expression of the empty result. */
    private String prepareScan(Tensor scan, List<String> operands, List<String> results) {
        List<String> dense = operands.stream()
                .map(operand -> local(call("contiguous", operand)))
                .toList();
        String u = dense.getFirst();
        String saved = "saved" + scan.id();
        script.line("%s = %s"
                .formatted(saved, call("new_empty", u, List.of(call("size", u, 0), savedFloats.applyAsLong(scan)))));
        results.addAll(dense);
        results.add(saved);
        results.add(name(scan));
        if (plan.hasGradient(scan)) {
            IntStream.range(0, Scan.OPERANDS).forEach(i -> keep(operand(scan, i), dense.get(i)));
            keep(saved, saved);
        }
        return empty(u);
    }

    /** The last segment's method takes the factor by which to multiply the loss. */
    private void backward(int segment) {
        begin("backward" + segment);
        var roots = new ArrayList<String>();
        var seeds = new ArrayList<String>();
        if (segment == segments.count() - 1) {
            roots.add(take("loss"));
            seeds.add("t[0]");
        }
        for (Tensor node : segments.nodes(segment)) {
            if (node.op() instanceof Scan && plan.hasGradient(node)) {
                for (int i = 0; i < Scan.OPERANDS; i++) {
                    String operand = take(operand(node, i));
                    String gradient = take("d" + operand(node, i));
                    if (plan.hasGradient(node.operands().get(i))) {
                        roots.add(operand);
                        seeds.add(gradient);
                    }
                }
            } else if (segments.gradientFromLater(node)) {
                roots.add(take(original(node)));
                seeds.add(takeGradient(node));
            }
        }
        if (!roots.isEmpty()) {
            script.line(
                    call("backward", roots, "annotate(List[Optional[Tensor]], %s)".formatted(seeds), "False", "False"));
        }
        var results = new ArrayList<String>();
        segments.scans(segment - 1).stream().filter(plan::hasGradient).forEach(scan -> prepareBackward(scan, results));
        script.end(Script.list(results));
    }

    private void prepareBackward(Tensor scan, List<String> results) {
        List<String> operands = IntStream.range(0, Scan.OPERANDS)
                .mapToObj(i -> peek(operand(scan, i)))
                .toList();
        results.addAll(operands);
        results.add(take("saved" + scan.id()));
        results.add(call("contiguous", takeGradient(scan)));
        for (int i = 0; i < Scan.OPERANDS; i++) {
            keep("d" + operand(scan, i), empty(operands.get(i)));
            results.add(peek("d" + operand(scan, i)));
        }
    }

    private String read(Tensor value, int segment) {
        if (Segments.bound(value)) {
            return local("bound[%d]".formatted(boundIndex.get(value)));
        } else if (segments.of(value) == segment) {
            return name(value);
        }
        return segments.lastUse(value) == segment && !segments.gradientFromLater(value)
                ? take(name(value))
                : peek(name(value));
    }

    private void begin(String method) {
        script.begin(method);
        locals.clear();
    }

    private String local(String expression) {
        return locals.computeIfAbsent(expression, _ -> {
            String name = "x" + locals.size();
            script.line(name + " = " + expression);
            return name;
        });
    }

    private void keep(String key, String value) {
        script.line("live[\"%s\"] = %s".formatted(key, value));
    }

    private String peek(String key) {
        return local("live[\"%s\"]".formatted(key));
    }

    /** Reads a kept value for the last time, so that its memory can go. */
    private String take(String key) {
        return local(call("pop", "live", '"' + key + '"'));
    }

    private String takeGradient(Tensor node) {
        return "ops.prim.grad(%s)".formatted(take(name(node)));
    }

    private static String empty(String like) {
        return call("new_empty", like, call("size", like));
    }

    private static String name(Tensor node) {
        return "v" + node.id();
    }

    private static String original(Tensor node) {
        return "original" + node.id();
    }

    private static String operand(Tensor scan, int index) {
        return "operand" + scan.id() + "_" + index;
    }
}
