package io.bifocal.runtime.torch;

import static io.bifocal.runtime.torch.TorchOps.call;

import io.bifocal.graph.Layout;
import io.bifocal.graph.Norm;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Scan;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a program's script holds for its whole life, in {@code bound}: the parameters and constants, the trained
 * parameters' gradients, and then all that can be worked out from those once.
 */
final class Bindings {
    private static final int CHANNELS_LAST = 2;

    private final List<Tensor> sources;
    private final List<Tensor> trained;
    private final BitSet fixed = new BitSet();
    private final Method prepare = new Method("prepare");
    private final List<String> hoisted = new ArrayList<>();

    /** Each bfloat16 copy that a run must refresh, and its parameter. */
    private final Map<String, String> copies = new LinkedHashMap<>();

    Bindings(Plan plan) {
        sources = plan.nodes().stream()
                .filter(node -> node.op() instanceof Source && !(node.op() instanceof Source.Input))
                .toList();
        trained = sources.stream().filter(plan::hasGradient).toList();
        for (Tensor node : plan.nodes()) {
            boolean mayBe = switch (node.op()) {
                case Source.Input _, Scan _, Norm.BatchNorm _ -> false;
                default -> !plan.hasGradient(node);
            };
            // A parameter that trains never counts, so neither does anything that is made from one.
            fixed.set(node.id(), mayBe && node.operands().stream().allMatch(this::fixed));
        }
    }

    List<Tensor> sources() {
        return sources;
    }

    List<Tensor> trained() {
        return trained;
    }

    /** Whether a value needs no segment to make it. */
    boolean bound(Tensor node) {
        return fixed(node) || origin(node).op() instanceof Source.Parameter;
    }

    /** The parameter of which a value is only another shape, or else the value itself. */
    Tensor origin(Tensor node) {
        return node.op() instanceof Layout.Reshape && node.operands().getFirst().op() instanceof Source.Parameter
                ? node.operands().getFirst()
                : node;
    }

    /** A {@link #bound} value, outside any autograd graph. {@code filter} asks for a convolution's own layout. */
    String read(Tensor node, boolean low, boolean filter) {
        boolean rearranged =
                filter && node.shape().get(1) > 1 && node.shape().slice(2, 4).size() > 1;
        if (fixed(node)) {
            return sources.contains(node) && !low && !rearranged
                    ? source(node)
                    : hoist(convert(once(node), low, rearranged));
        }
        String parameter = source(origin(node));
        if (low && !rearranged) {
            String copy = hoist(call("empty_like", parameter, "dtype=" + Types.code(true)));
            copies.put(copy, parameter);
            parameter = copy;
        }
        String shaped = sources.contains(node) ? parameter : TorchOps.reshape(parameter, node.shape());
        return rearranged ? convert(shaped, low, true) : shaped;
    }

    /** Where a parameter's gradient adds up, as a vector. */
    String gradient(Tensor parameter) {
        return hoist(call("view", "bound[%d]".formatted(sources.size() + trained.indexOf(parameter)), List.of(-1)));
    }

    /** Makes all the bfloat16 copies in a few launches, where a cast at each use would take hundreds. */
    void refreshCopies(Method method) {
        if (!copies.isEmpty()) {
            method.inPlace("_foreach_copy_", method.local(Method.list(copies.keySet())), Method.list(copies.values()));
        }
    }

    /** Call it once, after the last {@link #read}. The method must run before any other. */
    Method prepare() {
        prepare.line("self.bound = " + call("add", "bound", Method.list(hoisted)));
        return prepare;
    }

    private boolean fixed(Tensor node) {
        return fixed.get(node.id());
    }

    private String source(Tensor node) {
        return "bound[%d]".formatted(sources.indexOf(node));
    }

    private String once(Tensor node) {
        if (node.op() instanceof Source) {
            return source(node);
        }
        List<String> operands = node.operands().stream().map(this::once).toList();
        return prepare.local(TorchOps.expression(node, operands, prepare::local, false));
    }

    private String hoist(String expression) {
        String value = prepare.local(expression);
        if (!hoisted.contains(value)) {
            hoisted.add(value);
        }
        return "bound[%d]".formatted(sources.size() + trained.size() + hoisted.indexOf(value));
    }

    private static String convert(String value, boolean low, boolean channelsLast) {
        return channelsLast
                ? call("to", value, Types.code(low), "False", "False", CHANNELS_LAST)
                : Types.cast(value, false, low);
    }
}
