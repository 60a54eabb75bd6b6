package io.bifocal.graph;

import static io.bifocal.graph.Shape.require;

import java.util.List;

/** Operators that only move elements. Axes count from zero. */
public sealed interface Layout extends Op {
    /** The batch is the only symbol that either shape may hold. */
    record Reshape(Shape to) implements Layout {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape from = operands.getFirst();
            require(
                    from.size() == to.size()
                            && from.symbols().equals(to.symbols())
                            && !to.symbols().contains(Shape.OBJECTS),
                    "%s cannot become %s",
                    from,
                    to);
            return to;
        }
    }

    record Permute(List<Integer> axes) implements Layout {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape from = operands.getFirst();
            require(
                    axes.size() == from.rank() && axes.stream().distinct().count() == from.rank(),
                    "%s is not an order of the axes of %s",
                    axes,
                    from);
            return new Shape(axes.stream().map(from::get).toList());
        }
    }

    /** One part of a cut along an axis. Knowing the whole cut lets a back end share it between the parts. */
    record Split(int axis, List<Integer> lengths, int part) implements Layout {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape from = operands.getFirst();
            int total = lengths.stream().mapToInt(Integer::intValue).sum();
            require(total == from.get(axis), "parts %s do not make up axis %s of %s", lengths, axis, from);
            return from.with(axis, lengths.get(part));
        }
    }

    record Concat(int axis) implements Layout {
        @Override
        public Shape shape(List<Shape> operands) {
            Shape first = operands.getFirst();
            for (Shape part : operands) {
                require(
                        part.get(axis) > 0 && part.with(axis, 1).equals(first.with(axis, 1)),
                        "%s and %s cannot be joined on axis %s",
                        first,
                        part,
                        axis);
            }
            return first.with(
                    axis, operands.stream().mapToInt(part -> part.get(axis)).sum());
        }
    }
}
