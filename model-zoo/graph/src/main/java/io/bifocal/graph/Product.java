package io.bifocal.graph;

import static io.bifocal.graph.Shape.require;

import java.util.List;

/** Sums of products. Weights have PyTorch's layouts, so that public checkpoints load as they are. */
public sealed interface Product extends Op {
    /** Operands: […, in], weight [out, in] and an optional bias [out]. */
    record Linear() implements Product {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape x = operands.getFirst();
            int out = operands.get(1).get(0);
            operands.get(1).expect(Shape.of(out, x.get(-1)), "weight");
            return withChannels(x, out, operands);
        }

        @Override
        public long macs(List<Shape> operands, Shape result) {
            return result.size() * operands.getFirst().get(-1);
        }
    }

    /** Operands: a map, weight [out, in / groups, height, width] and an optional bias [out]. Pads with zeros. */
    record Conv(int stride, int padRows, int padColumns, int groups) implements Product {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape x = operands.getFirst();
            Shape weight = operands.get(1);
            require(
                    x.rank() == 4 && x.get(3) == weight.get(1) * groups && weight.get(0) % groups == 0,
                    "weight %s in %s groups does not fit the map %s",
                    weight,
                    groups,
                    x);
            Shape moved = x.with(1, positions(x.get(1), weight.get(2), stride, padRows))
                    .with(2, positions(x.get(2), weight.get(3), stride, padColumns));
            return withChannels(moved, weight.get(0), operands);
        }

        @Override
        public long macs(List<Shape> operands, Shape result) {
            return result.size() * operands.get(1).slice(1, 4).size();
        }

        static int positions(int length, int window, int stride, int pad) {
            require(length + 2 * pad >= window, "a window of %s does not fit a length of %s", window, length);
            return (length + 2 * pad - window) / stride + 1;
        }
    }

    /** […, m, k] × […, k, n]; the leading axes broadcast. */
    record MatMul() implements Product {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape a = operands.getFirst();
            Shape b = operands.getLast();
            require(a.get(-1) == b.get(-2), "%s cannot multiply %s", a, b);
            return a.slice(0, a.rank() - 2).broadcast(b.slice(0, b.rank() - 2)).append(a.get(-2), b.get(-1));
        }

        @Override
        public long macs(List<Shape> operands, Shape result) {
            return result.size() * Math.max(operands.getFirst().get(-1), 1);
        }
    }

    /**
     * Multiplies one axis by a matrix [new length, old length]. Resizing, pooling and blurring are all written this
     * way, because its backward pass is deterministic on a GPU and theirs are not.
     */
    record Resample(int axis) implements Product {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape x = operands.getFirst();
            Shape matrix = operands.getLast();
            matrix.expect(Shape.of(matrix.get(0), x.get(axis)), "matrix");
            return x.with(axis, matrix.get(0));
        }
    }

    /** softmax(q·kᵀ / √width)·v. Operands: q, k and v, each [batch, heads, tokens, width]. */
    record Attention() implements Product {
        @Override
        public Shape shape(List<Shape> operands) {
            operands.forEach(operand -> operand.expect(operands.getFirst(), "key or value"));
            return operands.getFirst();
        }

        @Override
        public long macs(List<Shape> operands, Shape result) {
            return 2 * result.size() * result.get(-2);
        }
    }

    private static Shape withChannels(Shape x, int channels, List<Shape> operands) {
        if (operands.size() > 2) {
            operands.get(2).expect(Shape.of(channels), "bias");
        }
        return x.with(-1, channels);
    }
}
