package io.bifocal.graph;

import java.util.List;

/** Operators that compare or combine the elements along axes, with no weights. */
public sealed interface Reduction extends Op {
    /** Each reduced axis stays, with length one. */
    record Reduce(Kind kind, List<Integer> axes) implements Reduction {
        public enum Kind {
            SUM,
            MEAN,
            MAX
        }

        @Override
        public Shape shape(List<Shape> operands) {
            Shape result = operands.getFirst();
            for (int axis : axes) {
                result = result.with(axis, 1);
            }
            return result;
        }
    }

    /** Over the last axis. */
    record Softmax(boolean log) implements Reduction {
        @Override
        public Shape shape(List<Shape> operands) {
            return operands.getFirst();
        }
    }

    /** One at the {@code count} largest elements along an axis, otherwise zero. Ties fall either way. */
    record TopMask(int axis, int count) implements Reduction {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape x = operands.getFirst();
            Shape.require(x.get(axis) < 0 || count <= x.get(axis), "axis %s of %s is under %s long", axis, x, count);
            return x;
        }

        @Override
        public boolean differentiable() {
            return false;
        }
    }

    /** Over square windows of a map, padded by half a window. */
    record MaxPool(int window, int stride) implements Reduction {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape x = operands.getFirst();
            return x.with(1, Product.Conv.positions(x.get(1), window, stride, window / 2))
                    .with(2, Product.Conv.positions(x.get(2), window, stride, window / 2));
        }
    }
}
