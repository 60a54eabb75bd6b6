package io.bifocal.runtime.torch;

import static java.util.stream.Collectors.joining;

import io.bifocal.graph.Elementwise.Binary;
import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Layout;
import io.bifocal.graph.Norm;
import io.bifocal.graph.Product;
import io.bifocal.graph.Reduction;
import io.bifocal.graph.Scan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Each operator as a TorchScript expression. */
final class TorchOps {
    private TorchOps() {}

    /**
     * @param in the operands' expressions
     * @param shared names an expression, so that every use of it is one computation
     * @param low whether the first operand is bfloat16
     */
    static String expression(Tensor node, List<String> in, UnaryOperator<String> shared, boolean low) {
        String x = in.getFirst();
        return switch (node.op()) {
            case Unary op -> call(lower(op), x);
            case Binary.MAX -> call("maximum", x, in.get(1));
            case Binary.MIN -> call("minimum", x, in.get(1));
            case Binary.GREATER -> call("type_as", call("gt", x, in.get(1)), x);
            case Binary op -> call(lower(op), x, in.get(1));
            case Layout.Reshape op -> reshape(x, op.to());
            case Layout.Permute op -> call("permute", x, op.axes());
            case Layout.Split op ->
                "%s[%d]".formatted(shared.apply(call("split_with_sizes", x, op.lengths(), op.axis())), op.part());
            case Layout.Concat op -> call("cat", in, op.axis());
            case Reduction.Reduce op -> reduce(op, node.operands().getFirst().shape(), x, low);
            case Reduction.Softmax op -> call(op.log() ? "log_softmax" : "softmax", x, -1);
            case Reduction.TopMask op ->
                call(
                        "scatter",
                        call("zeros_like", x),
                        op.axis(),
                        call("topk", x, op.count(), op.axis(), "True", "False") + "[1]",
                        1.0);
            case Reduction.MaxPool op ->
                onMap("max_pool2d", x, pair(op.window()), pair(op.stride()), pair(op.window() / 2));
            case Product.Linear _ -> call("linear", x, in.get(1), bias(in));
            case Product.Conv op ->
                onMap(
                        "conv2d",
                        x,
                        in.get(1),
                        bias(in),
                        pair(op.stride()),
                        List.of(op.padRows(), op.padColumns()),
                        pair(1),
                        op.groups());
            case Product.MatMul _ -> call("matmul", x, in.get(1));
            case Product.Resample op -> resample(node, op.axis(), x, in.get(1));
            case Product.Attention _ -> call("scaled_dot_product_attention", in.toArray());
            case Norm.LayerNorm op ->
                call("layer_norm", x, List.of(node.channels()), in.get(1), in.get(2), op.epsilon());
            case Norm.BatchNorm op ->
                onMap(
                        "batch_norm",
                        x,
                        in.get(1),
                        in.get(2),
                        in.get(3),
                        in.get(4),
                        op.training() ? "True" : "False",
                        op.momentum(),
                        op.epsilon(),
                        "True");
            case Source _, Scan _ -> throw new IllegalArgumentException(node + " is not an expression");
        };
    }

    static String call(String function, Object... arguments) {
        return Stream.of(arguments).map(String::valueOf).collect(joining(", ", "torch." + function + "(", ")"));
    }

    static String reshape(String x, Shape to) {
        return call("reshape", x, "annotate(List[int], %s)".formatted(to.lengths()));
    }

    private static String reduce(Reduction.Reduce op, Shape from, String x, boolean low) {
        if (op.kind() == Reduction.Reduce.Kind.MAX) {
            return call("amax", x, op.axes(), "True");
        }
        String type = "dtype=" + Types.code(false);
        if (op.kind() == Reduction.Reduce.Kind.MEAN && low && op.axes().stream().allMatch(axis -> from.get(axis) > 0)) {
            // The gradient of libtorch's mean is a whole map of float32; that of its sum is only a view.
            long count = op.axes().stream().mapToLong(from::get).reduce(1, Math::multiplyExact);
            return call("div", call("sum", x, op.axes(), "True", type), (double) count);
        }
        return call(lower(op.kind()), x, op.axes(), "True", type);
    }

    /** The two permutations move nothing: libtorch sees a channels-last tensor and answers with one. */
    private static String onMap(String function, String map, Object... others) {
        Object[] arguments = Stream.concat(Stream.of(call("permute", map, List.of(0, 3, 1, 2))), Stream.of(others))
                .toArray();
        return call("permute", call(function, arguments), List.of(0, 2, 3, 1));
    }

    private static String resample(Tensor node, int axis, String x, String matrix) {
        Shape from = node.operands().getFirst().shape();
        long inner = from.slice(axis + 1, from.rank()).size();
        String product = inner == 1
                ? call("linear", call("reshape", x, List.of(-1, from.get(axis))), matrix)
                : call("matmul", matrix, call("reshape", x, List.of(-1, from.get(axis), inner)));
        return call("reshape", product, node.shape().lengths());
    }

    private static String bias(List<String> in) {
        return in.size() > 2 ? in.get(2) : "None";
    }

    private static List<Integer> pair(int value) {
        return List.of(value, value);
    }

    private static String lower(Enum<?> op) {
        return op.name().toLowerCase(Locale.ROOT);
    }
}
