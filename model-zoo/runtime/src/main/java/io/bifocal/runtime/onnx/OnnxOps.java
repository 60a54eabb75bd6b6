package io.bifocal.runtime.onnx;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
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
import io.bifocal.runtime.Weights;
import io.bifocal.runtime.scan.ScanSize;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Each operator in ONNX's standard ones. */
record OnnxOps(OnnxGraph g, Weights weights) {
    /** Adds a node, given the names of its operands, and returns the name of its result. */
    String add(Tensor node, String... in) {
        return switch (node.op()) {
            case Source.Input op ->
                op.bytes()
                        ? toFloat(g.input(op.name(), DataType.UINT8, op.shape()))
                        : g.input(op.name(), DataType.FLOAT, op.shape());
            case Source.Constant op -> g.constant(op.array());
            case Source.Parameter op -> g.weight(op.name(), weights.get(op));
            case Unary.DETACH -> in[0];
            case Unary.SILU -> g.node("Mul", in[0], g.node("Sigmoid", in));
            case Unary.GELU -> gelu(in[0]);
            case Unary op -> g.node(capitalised(op), in);
            case Binary.GREATER -> toFloat(g.node("Greater", in));
            case Binary op -> g.node(capitalised(op), in);
            case Layout.Reshape op -> reshape(in[0], op.to());
            case Layout.Permute op -> g.node("Transpose", Map.of("perm", op.axes()), in);
            case Layout.Split op ->
                g.nodes(
                                "Split",
                                Map.of("axis", op.axis()),
                                List.of(in[0], g.longs(op.lengths())),
                                op.lengths().size())
                        .get(op.part());
            case Layout.Concat op -> g.node("Concat", Map.of("axis", op.axis()), in);
            case Reduction.Reduce op -> g.node("Reduce" + capitalised(op.kind()), in[0], g.longs(op.axes()));
            case Reduction.Softmax op -> g.node(op.log() ? "LogSoftmax" : "Softmax", in);
            case Reduction.TopMask op -> topMask(op, in[0]);
            case Reduction.MaxPool op ->
                onMap(
                        "MaxPool",
                        Map.of(
                                "kernel_shape",
                                pair(op.window()),
                                "strides",
                                pair(op.stride()),
                                "pads",
                                Collections.nCopies(4, op.window() / 2)),
                        in);
            case Product.Linear _ -> linear(in);
            case Product.Conv op ->
                onMap(
                        "Conv",
                        Map.of(
                                "strides",
                                pair(op.stride()),
                                "group",
                                op.groups(),
                                "pads",
                                List.of(op.padRows(), op.padColumns(), op.padRows(), op.padColumns())),
                        in);
            case Product.MatMul _ -> g.node("MatMul", in);
            case Product.Resample op -> resample(node, op.axis(), in[0], in[1]);
            case Product.Attention _ -> attention(node.channels(), in[0], in[1], in[2]);
            case Norm.LayerNorm op -> g.node("LayerNormalization", Map.of("epsilon", op.epsilon()), in);
            case Norm.BatchNorm op
            when op.training() -> throw new IllegalArgumentException("Only an inference graph can be exported.");
            case Norm.BatchNorm op -> onMap("BatchNormalization", Map.of("epsilon", op.epsilon()), in);
            case Scan op ->
                new OnnxScan(g, ScanSize.of(node, op.table(node.height(), node.width()))).add(node.shape(), in);
        };
    }

    /** ONNX wants channels first. Runtimes cancel the transpositions between neighbouring operators. */
    private String onMap(String type, Map<String, ?> attributes, String... in) {
        String[] operands = in.clone();
        operands[0] = g.transpose(in[0], 0, 3, 1, 2);
        return g.transpose(g.node(type, attributes, operands), 0, 2, 3, 1);
    }

    private String linear(String... in) {
        String product = g.node("MatMul", in[0], g.transpose(in[1], 1, 0));
        return in.length > 2 ? g.node("Add", product, in[2]) : product;
    }

    private String resample(Tensor node, int axis, String x, String matrix) {
        Shape from = node.operands().getFirst().shape();
        long inner = from.slice(axis + 1, from.rank()).size();
        String product = inner == 1
                ? linear(g.reshape(x, -1, from.get(axis)), matrix)
                : g.node("MatMul", matrix, g.reshape(x, -1, from.get(axis), inner));
        return reshape(product, node.shape());
    }

    private String attention(int width, String query, String key, String value) {
        String scores =
                g.node("MatMul", g.node("Div", query, g.constant(Math.sqrt(width))), g.transpose(key, 0, 1, 3, 2));
        return g.node("MatMul", g.node("Softmax", scores), value);
    }

    private String gelu(String x) {
        String erf = g.node("Erf", g.node("Div", x, g.constant(Math.sqrt(2))));
        return g.node("Mul", g.node("Mul", x, g.node("Add", erf, g.constant(1))), g.constant(0.5));
    }

    private String topMask(Reduction.TopMask op, String x) {
        Map<String, Integer> axis = Map.of("axis", op.axis());
        String chosen = g.nodes("TopK", axis, List.of(x, g.longs(List.of(op.count()))), 2)
                .getLast();
        String ones = g.node("Expand", g.constant(1), g.node("Shape", chosen));
        return g.node("ScatterElements", axis, g.node("ConstantOfShape", g.node("Shape", x)), chosen, ones);
    }

    private String reshape(String x, Shape to) {
        return g.node("Reshape", x, g.longs(to.lengths()));
    }

    private String toFloat(String x) {
        return g.node("Cast", Map.of("to", DataType.FLOAT_VALUE), x);
    }

    private static List<Integer> pair(int value) {
        return List.of(value, value);
    }

    private static String capitalised(Enum<?> op) {
        return op.name().charAt(0) + op.name().substring(1).toLowerCase(Locale.ROOT);
    }
}
