package io.bifocal.runtime.cuda;

import static java.util.stream.Collectors.joining;

import io.bifocal.graph.Elementwise.Binary;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Elementwise operators as statements of pointwise.cu. Names go by position, so like groups share one compiled kernel.
 *
 * @param group each after its operands; the last is the result
 */
record Formula(Plan plan, List<Tensor> group) {
    /** What the group reads from memory. A constant scalar goes into the text instead. */
    List<Tensor> operands() {
        return group.stream()
                .flatMap(node -> node.operands().stream())
                .filter(operand -> !group.contains(operand) && !literal(operand))
                .distinct()
                .toList();
    }

    String values() {
        var text = new StringBuilder();
        for (Tensor node : group) {
            String arguments = node.operands().stream().map(this::value).collect(joining(", "));
            text.append("const float %s = value::%s(%s); ".formatted(value(node), function(node), arguments));
        }
        return text + "const float y = " + value(group.getLast());
    }

    /** The chain rule, from the result back. */
    String slopes() {
        var text = new StringBuilder();
        group.forEach(node ->
                text.append("float %s = %s; ".formatted(slope(node), node.equals(group.getLast()) ? "dy" : "0")));
        operands().forEach(operand -> text.append(slope(operand)).append(" = 0; "));
        for (Tensor node : group.reversed()) {
            for (int i = 0; i < node.operands().size(); i++) {
                Tensor operand = node.operands().get(i);
                if (plan.hasGradient(node) && plan.hasGradient(operand)) {
                    text.append("%s += %s * %s; ".formatted(slope(operand), slope(node), derivative(node, i)));
                }
            }
        }
        return text.toString();
    }

    String writes() {
        List<Tensor> operands = operands();
        return IntStream.range(0, operands.size())
                .filter(i -> plan.hasGradient(operands.get(i)))
                .mapToObj("write(%d); "::formatted)
                .collect(joining());
    }

    private String derivative(Tensor node, int operand) {
        String own = value(node.operands().get(operand));
        if (!(node.op() instanceof Binary op)) {
            return "slope::%s(%s)".formatted(function(node), own);
        }
        String other = value(node.operands().get(1 - operand));
        return switch (op) {
            case ADD -> "1";
            case SUB -> operand == 0 ? "1" : "-1";
            case MUL -> other;
            case DIV -> operand == 0 ? "(1 / %s)".formatted(other) : "(-%s / %s)".formatted(value(node), own);
            case MAX -> "share(%s, %s)".formatted(own, other);
            case MIN -> "share(%s, %s)".formatted(other, own);
            case GREATER -> "0";
        };
    }

    private String value(Tensor node) {
        if (literal(node)) {
            return CudaSource.literal(((Source.Constant) node.op()).array().values()[0]);
        }
        return group.contains(node)
                ? "v" + group.indexOf(node)
                : "x[%d][i]".formatted(operands().indexOf(node));
    }

    private String slope(Tensor node) {
        return "d" + value(node);
    }

    private static String function(Tensor node) {
        return node.op().toString().toLowerCase(Locale.ROOT);
    }

    private static boolean literal(Tensor node) {
        return node.op() instanceof Source.Constant && node.shape().rank() == 0;
    }
}
