package io.bifocal.graph;

import io.bifocal.graph.Elementwise.Binary;
import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Reduction.Reduce;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A value in a graph: an operator applied to earlier values. It has a shape but holds no numbers. */
public final class Tensor {
    private final Graph graph;
    private final int id;
    private final String layer;
    private final Op op;
    private final List<Tensor> operands;
    private final Shape shape;

    Tensor(Graph graph, int id, String layer, Op op, List<Tensor> operands, Shape shape) {
        this.graph = graph;
        this.id = id;
        this.layer = layer;
        this.op = op;
        this.operands = operands;
        this.shape = shape;
    }

    public static Tensor concat(int axis, List<Tensor> parts) {
        Tensor first = parts.getFirst();
        return first.graph.apply(new Layout.Concat(first.shape.axis(axis)), parts.toArray(Tensor[]::new));
    }

    /** Joins on the last axis. */
    public static Tensor concat(Tensor... parts) {
        return concat(-1, List.of(parts));
    }

    public Graph graph() {
        return graph;
    }

    /** Its position in {@link Graph#nodes}. */
    public int id() {
        return id;
    }

    /** The path of the last layer to ask for a parameter before this value was made. */
    public String layer() {
        return layer;
    }

    public Op op() {
        return op;
    }

    public List<Tensor> operands() {
        return operands;
    }

    public Shape shape() {
        return shape;
    }

    public int height() {
        return shape.get(1);
    }

    public int width() {
        return shape.get(2);
    }

    public int channels() {
        return shape.get(-1);
    }

    public long macs() {
        return op.macs(operands.stream().map(Tensor::shape).toList(), shape);
    }

    /** Applies an operator with this value as its first operand. */
    public Tensor apply(Op operator, Tensor... others) {
        return graph.apply(
                operator, Stream.concat(Stream.of(this), Stream.of(others)).toArray(Tensor[]::new));
    }

    public Tensor abs() {
        return apply(Unary.ABS);
    }

    public Tensor sqrt() {
        return apply(Unary.SQRT);
    }

    public Tensor atan() {
        return apply(Unary.ATAN);
    }

    public Tensor sigmoid() {
        return apply(Unary.SIGMOID);
    }

    public Tensor silu() {
        return apply(Unary.SILU);
    }

    public Tensor gelu() {
        return apply(Unary.GELU);
    }

    public Tensor relu() {
        return apply(Unary.RELU);
    }

    public Tensor softplus() {
        return apply(Unary.SOFTPLUS);
    }

    public Tensor detach() {
        return apply(Unary.DETACH);
    }

    public Tensor add(Tensor other) {
        return apply(Binary.ADD, other);
    }

    public Tensor add(double other) {
        return add(scalar(other));
    }

    public Tensor sub(Tensor other) {
        return apply(Binary.SUB, other);
    }

    public Tensor sub(double other) {
        return sub(scalar(other));
    }

    public Tensor mul(Tensor other) {
        return apply(Binary.MUL, other);
    }

    public Tensor mul(double other) {
        return mul(scalar(other));
    }

    public Tensor div(Tensor other) {
        return apply(Binary.DIV, other);
    }

    public Tensor div(double other) {
        return div(scalar(other));
    }

    public Tensor atLeast(Tensor other) {
        return apply(Binary.MAX, other);
    }

    public Tensor atLeast(double other) {
        return atLeast(scalar(other));
    }

    public Tensor atMost(Tensor other) {
        return apply(Binary.MIN, other);
    }

    public Tensor atMost(double other) {
        return atMost(scalar(other));
    }

    public Tensor greater(Tensor other) {
        return apply(Binary.GREATER, other);
    }

    public Tensor greater(double other) {
        return greater(scalar(other));
    }

    public Tensor square() {
        return mul(this);
    }

    /** 1 − x. */
    public Tensor complement() {
        return scalar(1).sub(this);
    }

    public Tensor sum(int... axes) {
        return reduce(Reduce.Kind.SUM, axes);
    }

    public Tensor mean(int... axes) {
        return reduce(Reduce.Kind.MEAN, axes);
    }

    public Tensor max(int... axes) {
        return reduce(Reduce.Kind.MAX, axes);
    }

    public Tensor softmax() {
        return apply(new Reduction.Softmax(false));
    }

    public Tensor logSoftmax() {
        return apply(new Reduction.Softmax(true));
    }

    public Tensor topMask(int axis, int count) {
        return apply(new Reduction.TopMask(shape.axis(axis), count));
    }

    public Tensor matmul(Tensor other) {
        return apply(new Product.MatMul(), other);
    }

    public Tensor reshape(Shape to) {
        return apply(new Layout.Reshape(to));
    }

    public Tensor reshape(int... lengths) {
        return reshape(Shape.of(lengths));
    }

    public Tensor permute(int... axes) {
        return apply(new Layout.Permute(axes(axes)));
    }

    /** Cuts the last axis into parts of these lengths. */
    public List<Tensor> split(List<Integer> lengths) {
        return IntStream.range(0, lengths.size())
                .mapToObj(part -> apply(new Layout.Split(shape.axis(-1), lengths, part)))
                .toList();
    }

    /** Cuts the last axis into equal parts. */
    public List<Tensor> chunk(int parts) {
        return split(Collections.nCopies(parts, channels() / parts));
    }

    /** With no axes given, reduces them all to a scalar. */
    private Tensor reduce(Reduce.Kind kind, int... axes) {
        return axes.length > 0
                ? apply(new Reduce(kind, axes(axes)))
                : apply(new Reduce(
                                kind, IntStream.range(0, shape.rank()).boxed().toList()))
                        .reshape();
    }

    private List<Integer> axes(int... axes) {
        return Arrays.stream(axes).mapToObj(shape::axis).toList();
    }

    private Tensor scalar(double value) {
        return graph.constant(Array.scalar(value));
    }

    @Override
    public String toString() {
        return op + " → " + shape;
    }
}
