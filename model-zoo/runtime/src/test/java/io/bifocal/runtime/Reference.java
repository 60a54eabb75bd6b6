package io.bifocal.runtime;

import io.bifocal.graph.Elementwise.Binary;
import io.bifocal.graph.Elementwise.Unary;
import io.bifocal.graph.Layout;
import io.bifocal.graph.Norm;
import io.bifocal.graph.Product;
import io.bifocal.graph.Reduction;
import io.bifocal.graph.Reduction.Reduce;
import io.bifocal.graph.Scan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.scan.ScalarScan;
import io.bifocal.runtime.scan.ScanSize;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** What each operator means, element by element in double precision. Both back ends are held to this. */
final class Reference {
    private record Value(int[] lengths, double[] data) {
        static Value of(int[] lengths, ToDoubleFunction<int[]> element) {
            var data = new double[Arrays.stream(lengths).reduce(1, (a, b) -> a * b)];
            Arrays.setAll(data, flat -> {
                var index = new int[lengths.length];
                for (int axis = lengths.length - 1, rest = flat; axis >= 0; rest /= lengths[axis--]) {
                    index[axis] = rest % lengths[axis];
                }
                return element.applyAsDouble(index);
            });
            return new Value(lengths, data);
        }

        /** Broadcasts. */
        double at(int... index) {
            int flat = 0;
            for (int axis = 0; axis < lengths.length; axis++) {
                flat = flat * lengths[axis] + (lengths[axis] == 1 ? 0 : index[index.length - lengths.length + axis]);
            }
            return data[flat];
        }

        int length(int axis) {
            return lengths[Math.floorMod(axis, lengths.length)];
        }

        DoubleStream along(int[] index, List<Integer> axes) {
            return axes.isEmpty()
                    ? DoubleStream.of(at(index))
                    : IntStream.range(0, length(axes.getFirst()))
                            .boxed()
                            .flatMapToDouble(i -> along(with(index, axes.getFirst(), i), axes.subList(1, axes.size())));
        }

        boolean holds(int row, int column) {
            return row >= 0 && row < lengths[1] && column >= 0 && column < lengths[2];
        }
    }

    private final int batch;
    private final Map<String, double[]> sources;
    private final Map<Tensor, Value> values = new HashMap<>();

    /** {@code sources} holds the inputs and parameters by name. */
    Reference(int batch, Map<String, double[]> sources) {
        this.batch = batch;
        this.sources = sources;
    }

    double[] evaluate(Tensor node) {
        return value(node).data;
    }

    private Value value(Tensor node) {
        if (!values.containsKey(node)) {
            values.put(
                    node,
                    compute(node, node.operands().stream().map(this::value).toList()));
        }
        return values.get(node);
    }

    private Value compute(Tensor node, List<Value> in) {
        int[] lengths = node.shape().lengths().stream()
                .mapToInt(n -> n == Shape.BATCH ? batch : n)
                .toArray();
        return switch (node.op()) {
            case Source.Input op -> new Value(lengths, sources.get(op.name()));
            case Source.Parameter op -> new Value(lengths, sources.get(op.name()));
            case Source.Constant op -> new Value(lengths, doubles(op.array().values()));
            case Layout.Reshape _ -> new Value(lengths, in.getFirst().data);
            case Scan op ->
                new Value(
                        lengths,
                        new ScalarScan(
                                        ScanSize.of(node, op.table(node.height(), node.width()))
                                                .withBatch(lengths[0]),
                                        in.stream().map(Value::data).toList())
                                .forward());
            default -> Value.of(lengths, i -> element(node, in, i));
        };
    }

    private static double element(Tensor node, List<Value> in, int[] i) {
        Value x = in.getFirst();
        Value w = in.get(Math.min(1, in.size() - 1));
        return switch (node.op()) {
            case Unary op -> unary(op, x.at(i));
            case Binary op -> binary(op, x.at(i), w.at(i));
            case Layout.Permute op ->
                x.at(IntStream.range(0, i.length)
                        .map(axis -> i[op.axes().indexOf(axis)])
                        .toArray());
            case Layout.Split op -> x.at(with(i, op.axis(), i[op.axis()] + (int) sum(op.part(), op.lengths()::get)));
            case Layout.Concat op ->
                i[op.axis()] < x.length(op.axis())
                        ? x.at(i)
                        : element(
                                node, in.subList(1, in.size()), with(i, op.axis(), i[op.axis()] - x.length(op.axis())));
            case Reduce op ->
                switch (op.kind()) {
                    case SUM -> x.along(i, op.axes()).sum();
                    case MEAN -> x.along(i, op.axes()).average().orElseThrow();
                    case MAX -> x.along(i, op.axes()).max().orElseThrow();
                };
            case Reduction.Softmax op -> {
                double share = Math.exp(x.at(i))
                        / x.along(i, List.of(-1)).map(Math::exp).sum();
                yield op.log() ? Math.log(share) : share;
            }
            case Reduction.TopMask op ->
                x.along(i, List.of(op.axis())).filter(v -> v > x.at(i)).count() < op.count() ? 1 : 0;
            case Reduction.MaxPool op -> maxPool(op, x, i);
            case Product.Linear _ ->
                bias(in, i) + sum(x.length(-1), k -> x.at(with(i, -1, k)) * w.at(i[i.length - 1], k));
            case Product.Conv op -> bias(in, i) + convolve(op, x, w, i);
            case Product.MatMul _ -> sum(x.length(-1), k -> x.at(with(i, -1, k)) * w.at(with(i, -2, k)));
            case Product.Resample op -> sum(w.length(1), k -> w.at(i[op.axis()], k) * x.at(with(i, op.axis(), k)));
            case Product.Attention _ -> {
                IntToDoubleFunction weight =
                        j -> Math.exp(sum(x.length(3), k -> x.at(with(i, 3, k)) * w.at(i[0], i[1], j, k))
                                / Math.sqrt(x.length(3)));
                yield sum(x.length(2), j -> weight.applyAsDouble(j) * in.get(2).at(with(i, 2, j)))
                        / sum(x.length(2), weight);
            }
            case Norm.LayerNorm op -> standardise(x, i, List.of(-1), op.epsilon()) * w.at(i) + bias(in, i);
            case Norm.BatchNorm op ->
                bias(in, i)
                        + w.at(i)
                                * (op.training()
                                        ? standardise(x, i, List.of(0, 1, 2), op.epsilon())
                                        : (x.at(i) - in.get(3).at(i))
                                                / Math.sqrt(in.get(4).at(i) + op.epsilon()));
            case Source _, Layout.Reshape _, Scan _ -> throw new AssertionError(node);
        };
    }

    private static double unary(Unary op, double x) {
        return switch (op) {
            case ABS -> Math.abs(x);
            case SQRT -> Math.sqrt(x);
            case ATAN -> Math.atan(x);
            case SIGMOID -> 1 / (1 + Math.exp(-x));
            case SILU -> x / (1 + Math.exp(-x));
            // The normal distribution function, by the midpoint rule.
            case GELU ->
                x
                        * (0.5
                                + sum(2000, k -> Math.exp(-Math.pow(x * (k + 0.5) / 2000, 2) / 2))
                                        * x
                                        / 2000
                                        / Math.sqrt(2 * Math.PI));
            case RELU -> Math.max(x, 0);
            case SOFTPLUS -> Math.log1p(Math.exp(x));
            case DETACH -> x;
        };
    }

    private static double binary(Binary op, double a, double b) {
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case DIV -> a / b;
            case MAX -> Math.max(a, b);
            case MIN -> Math.min(a, b);
            case GREATER -> a > b ? 1 : 0;
        };
    }

    private static double maxPool(Reduction.MaxPool op, Value x, int[] i) {
        return IntStream.range(0, op.window() * op.window())
                .mapToDouble(tap -> {
                    int row = i[1] * op.stride() - op.window() / 2 + tap / op.window();
                    int column = i[2] * op.stride() - op.window() / 2 + tap % op.window();
                    return x.holds(row, column) ? x.at(i[0], row, column, i[3]) : Double.NEGATIVE_INFINITY;
                })
                .max()
                .orElseThrow();
    }

    private static double convolve(Product.Conv op, Value x, Value w, int[] i) {
        int first = i[3] / (w.length(0) / op.groups()) * w.length(1);
        return sum(
                w.length(2),
                r -> sum(w.length(3), c -> {
                    int row = i[1] * op.stride() - op.padRows() + r;
                    int column = i[2] * op.stride() - op.padColumns() + c;
                    return x.holds(row, column)
                            ? sum(w.length(1), k -> x.at(i[0], row, column, first + k) * w.at(i[3], k, r, c))
                            : 0;
                }));
    }

    private static double standardise(Value x, int[] i, List<Integer> axes, double epsilon) {
        double mean = x.along(i, axes).average().orElseThrow();
        return (x.at(i) - mean)
                / Math.sqrt(x.along(i, axes)
                                .map(v -> (v - mean) * (v - mean))
                                .average()
                                .orElseThrow()
                        + epsilon);
    }

    private static double bias(List<Value> in, int[] i) {
        return in.size() > 2 ? in.get(2).at(i) : 0;
    }

    private static double sum(int count, IntToDoubleFunction term) {
        return IntStream.range(0, count).mapToDouble(term).sum();
    }

    private static int[] with(int[] index, int axis, int value) {
        int[] changed = index.clone();
        changed[Math.floorMod(axis, index.length)] = value;
        return changed;
    }

    static double[] doubles(float[] values) {
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
    }
}
