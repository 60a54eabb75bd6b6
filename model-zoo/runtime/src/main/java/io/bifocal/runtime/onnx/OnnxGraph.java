package io.bifocal.runtime.onnx;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.AttributeProto.AttributeType;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import ai.onnx.proto.OnnxMl.TensorShapeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.UnsafeByteOperations;
import io.bifocal.graph.Array;
import io.bifocal.graph.Shape;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** An ONNX graph under construction. Values are known by their names. */
final class OnnxGraph {
    private final GraphProto.Builder proto = GraphProto.newBuilder();
    private final Map<TensorProto, String> constants = new HashMap<>();
    private final Map<NodeProto, List<String>> made = new HashMap<>();
    private int names;

    /** The names made here start with the graph's, since they must be unique across nested graphs. */
    OnnxGraph(String name) {
        proto.setName(name);
    }

    /** A graph to nest in this one. It can read this one's values. */
    OnnxGraph body() {
        return new OnnxGraph(newName("body"));
    }

    String input(String name, DataType type, Shape shape) {
        proto.addInput(describe(name, type, shape));
        return name;
    }

    void output(String name, String value, Shape shape) {
        proto.addNode(
                NodeProto.newBuilder().setOpType("Identity").addInput(value).addOutput(name));
        proto.addOutput(describe(name, DataType.FLOAT, shape));
    }

    /** A float input of a nested graph, whose shape the runtime infers. */
    String innerInput(String name) {
        proto.addInput(float32(proto.getName() + "/" + name));
        return proto.getName() + "/" + name;
    }

    void innerOutput(String value) {
        proto.addOutput(float32(node("Identity", value)));
    }

    String weight(String name, Array value) {
        proto.addInitializer(floats(value).toBuilder().setName(name));
        return name;
    }

    String constant(Array value) {
        return constant(floats(value));
    }

    String constant(double value) {
        return constant(Array.scalar(value));
    }

    /** int64, as axes and shapes must be. */
    String longs(List<? extends Number> values) {
        return constant(TensorProto.newBuilder()
                .setDataType(DataType.INT64_VALUE)
                .addDims(values.size())
                .addAllInt64Data(values.stream().map(Number::longValue).toList())
                .build());
    }

    String indices(Shape shape, int[] values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Integer.BYTES).order(LITTLE_ENDIAN);
        bytes.asIntBuffer().put(values);
        return constant(tensor(DataType.INT32, shape, bytes));
    }

    String node(String type, String... inputs) {
        return node(type, Map.of(), inputs);
    }

    String node(String type, Map<String, ?> attributes, String... inputs) {
        return nodes(type, attributes, List.of(inputs), 1).getFirst();
    }

    /** An operator with several results. Asking for the same one twice adds it once. */
    List<String> nodes(String type, Map<String, ?> attributes, List<String> inputs, int results) {
        NodeProto.Builder node = NodeProto.newBuilder().setOpType(type).addAllInput(inputs);
        new TreeMap<>(attributes).forEach((name, value) -> node.addAttribute(attribute(name, value)));
        return made.computeIfAbsent(node.build(), _ -> {
            String name = newName(type);
            List<String> outputs =
                    IntStream.range(0, results).mapToObj(i -> name + ":" + i).toList();
            proto.addNode(node.setName(name).addAllOutput(outputs));
            return outputs;
        });
    }

    String reshape(String value, Number... lengths) {
        return node("Reshape", value, longs(List.of(lengths)));
    }

    String transpose(String value, Integer... axes) {
        return node("Transpose", Map.of("perm", List.of(axes)), value);
    }

    String unsqueeze(String value, int axis) {
        return node("Unsqueeze", value, longs(List.of(axis)));
    }

    GraphProto build() {
        return proto.build();
    }

    private String constant(TensorProto tensor) {
        return constants.computeIfAbsent(tensor, _ -> {
            String name = newName("constant");
            proto.addInitializer(tensor.toBuilder().setName(name));
            return name;
        });
    }

    private String newName(String kind) {
        return "%s/%s%d".formatted(proto.getName(), kind, names++);
    }

    private static TensorProto floats(Array value) {
        ByteBuffer bytes =
                ByteBuffer.allocate(value.values().length * Float.BYTES).order(LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(value.values());
        return tensor(DataType.FLOAT, value.shape(), bytes);
    }

    private static TensorProto tensor(DataType type, Shape shape, ByteBuffer bytes) {
        return TensorProto.newBuilder()
                .setDataType(type.getNumber())
                .addAllDims(shape.lengths().stream().map(Integer::longValue).toList())
                .setRawData(UnsafeByteOperations.unsafeWrap(bytes))
                .build();
    }

    private static AttributeProto.Builder attribute(String name, Object value) {
        AttributeProto.Builder attribute = AttributeProto.newBuilder().setName(name);
        return switch (value) {
            case Integer whole -> attribute.setType(AttributeType.INT).setI(whole);
            case Double real -> attribute.setType(AttributeType.FLOAT).setF(real.floatValue());
            case OnnxGraph graph -> attribute.setType(AttributeType.GRAPH).setG(graph.build());
            case List<?> list ->
                attribute
                        .setType(AttributeType.INTS)
                        .addAllInts(list.stream()
                                .map(item -> ((Number) item).longValue())
                                .toList());
            default -> throw new IllegalArgumentException(name + " cannot be " + value);
        };
    }

    private static ValueInfoProto.Builder float32(String name) {
        ValueInfoProto.Builder value = ValueInfoProto.newBuilder().setName(name);
        value.getTypeBuilder().getTensorTypeBuilder().setElemType(DataType.FLOAT_VALUE);
        return value;
    }

    private static ValueInfoProto.Builder describe(String name, DataType type, Shape shape) {
        ValueInfoProto.Builder value = ValueInfoProto.newBuilder().setName(name);
        TensorShapeProto.Builder axes = value.getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(type.getNumber())
                .getShapeBuilder();
        for (int length : shape.lengths()) {
            if (length < 0) {
                axes.addDimBuilder().setDimParam(length == Shape.BATCH ? "batch" : "objects");
            } else {
                axes.addDimBuilder().setDimValue(length);
            }
        }
        return value;
    }
}
