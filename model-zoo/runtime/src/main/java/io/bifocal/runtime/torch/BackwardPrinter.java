package io.bifocal.runtime.torch;

import static io.bifocal.runtime.torch.ForwardPrinter.argumentKey;
import static io.bifocal.runtime.torch.ForwardPrinter.empty;
import static io.bifocal.runtime.torch.TorchOps.call;
import static java.util.Objects.requireNonNull;

import io.bifocal.graph.Plan;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.kernel.Kernel;
import io.bifocal.runtime.kernel.Kernel.Form;
import io.bifocal.runtime.torch.ForwardPrinter.Leaf;
import io.bifocal.runtime.torch.Pass.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Prints the backward pass: for each segment in reverse, a step for its kernels and one for its autograd graph. The
 * first step takes the factor by which to multiply the loss, and the last adds to the parameters' gradients. For each
 * of its kernels, a step returns the operands, the saved floats, the result's gradient and the operands' empty
 * gradients.
 */
final class BackwardPrinter {
    /** One reader's part of a value's gradient, under its key in {@code live}. */
    private record Term(String key, boolean low) {}

    final Pass pass;
    private final ForwardPrinter forward;
    private final Plan plan;
    private final Segments segments;
    private final Map<Tensor, List<Term>> terms = new HashMap<>();

    BackwardPrinter(ForwardPrinter forward, Tensor loss) {
        this.forward = forward;
        plan = forward.plan;
        segments = forward.segments;
        pass = forward.pass.backward();
        addTerm(loss, "t[0]", false, pass.add(0));
        for (int segment = segments.count() - 1; segment >= 0; segment--) {
            List<Tensor> nodes =
                    segments.nodes(segment).stream().filter(plan::hasGradient).toList();
            List<Tensor> fused =
                    nodes.stream().filter(node -> segments.kernel(node) != null).toList();
            if (!fused.isEmpty()) {
                Step step = pass.add(segments.lane(segment));
                fused.forEach(node -> prepare(node, step));
            }
            if (!nodes.isEmpty()) {
                Step step = pass.add(segments.lane(segment));
                fused.forEach(node -> collect(node, step));
                differentiate(
                        nodes.stream().filter(segments::root).toList(), List.copyOf(forward.leaves(segment)), step);
            }
        }
        accumulate(pass.add(0));
    }

    private void prepare(Tensor node, Step step) {
        Kernel kernel = requireNonNull(segments.kernel(node));
        int count = kernel.operands().size();
        IntStream.rangeClosed(0, count).forEach(i -> step.method.result(step.peek(argumentKey(node, i))));
        String dy = step.method.local(call("contiguous", sum(node, step)));
        step.method.result(dy);
        for (int i = 0; i < count; i++) {
            boolean broadcast = kernel.form(i) == Form.ANY;
            String like = broadcast ? dy : step.peek(argumentKey(node, i));
            Object size = broadcast && !plan.hasGradient(kernel.operands().get(i)) ? List.of(0) : call("size", like);
            step.keep("d" + argumentKey(node, i), call("new_empty", like, size));
            step.method.result(step.peek("d" + argumentKey(node, i)));
        }
        step.kernels.add(kernel);
    }

    private void collect(Tensor node, Step step) {
        Kernel kernel = requireNonNull(segments.kernel(node));
        step.take(argumentKey(node, kernel.operands().size()));
        for (int i = 0; i < kernel.operands().size(); i++) {
            String operand = step.take(argumentKey(node, i));
            String gradient = step.take("d" + argumentKey(node, i));
            Tensor value = kernel.operands().get(i);
            if (plan.hasGradient(value)) {
                boolean low = kernel.form(i) != Form.WEIGHT && forward.types.low(node);
                addTerm(
                        forward.bindings.origin(value),
                        call("sum_to_size", gradient, call("size", operand)),
                        low,
                        step);
            }
        }
    }

    private void differentiate(List<Tensor> roots, List<Leaf> leaves, Step step) {
        if (roots.isEmpty()) {
            return;
        }
        String gradients = step.method.local(call(
                "grad",
                roots.stream()
                        .map(root -> step.take(ForwardPrinter.rootKey(root)))
                        .toList(),
                leaves.stream().map(leaf -> step.take(leaf.key())).toList(),
                "annotate(List[Optional[Tensor]], %s)"
                        .formatted(roots.stream().map(root -> sum(root, step)).toList())));
        for (int i = 0; i < leaves.size(); i++) {
            Leaf leaf = leaves.get(i);
            addTerm(leaf.value(), "unchecked_cast(Tensor, %s[%d])".formatted(gradients, i), leaf.low(), step);
        }
    }

    /** In a few launches for all the parameters together. Those calls take one type at a time. */
    private void accumulate(Step step) {
        var totals = new ArrayList<String>();
        var lows = new ArrayList<String>();
        var gradients = new ArrayList<String>();
        for (Tensor parameter : forward.bindings.trained()) {
            if (termsOf(parameter).stream().allMatch(Term::low)) {
                totals.add(lows.size(), forward.bindings.gradient(parameter));
                lows.add(sum(parameter, step));
            } else {
                totals.add(forward.bindings.gradient(parameter));
                gradients.add(sum(parameter, step));
            }
        }
        Method method = step.method;
        method.line("lows = " + Method.list(lows));
        method.line("widened = [%s for low in lows]".formatted(empty("low", call("size", "low"), false)));
        if (!lows.isEmpty()) {
            method.inPlace("_foreach_copy_", "widened", "lows");
        }
        if (!totals.isEmpty()) {
            method.inPlace(
                    "_foreach_add_", method.local(Method.list(totals)), call("add", "widened", Method.list(gradients)));
        }
        method.line(call("clear", "live"));
    }

    /** A parameter's terms are vectors, in the type that they come in. Any other value's are as it is. */
    private void addTerm(Tensor value, String gradient, boolean low, Step step) {
        boolean parameter = value.op() instanceof Source.Parameter;
        var term = new Term("d" + value.id() + "_" + termsOf(value).size(), parameter ? low : forward.types.low(value));
        step.keep(
                term.key,
                parameter
                        ? call("contiguous", call("reshape", gradient, List.of(-1)))
                        : Types.cast(gradient, low, term.low));
        termsOf(value).add(term);
    }

    private String sum(Tensor value, Step step) {
        return termsOf(value).stream()
                .map(term -> step.take(term.key))
                .reduce((a, b) -> call("add", a, b))
                .orElseThrow();
    }

    private List<Term> termsOf(Tensor value) {
        return terms.computeIfAbsent(value, _ -> new ArrayList<>());
    }
}
