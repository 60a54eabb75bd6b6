package io.bifocal.graph;

import java.util.List;

/** Normalisations. Every operand after the first has one value per channel. */
public sealed interface Norm extends Op {
    @Override
    default Shape shape(List<Shape> operands) {
        Shape x = operands.getFirst();
        operands.subList(1, operands.size()).forEach(operand -> operand.expect(Shape.of(x.get(-1)), "scale or shift"));
        return x;
    }

    /** Over channels. Operands: x, scale, shift. */
    record LayerNorm(double epsilon) implements Norm {
        @Override
        public long macs(List<Shape> operands, Shape result) {
            return 5 * result.size();
        }
    }

    /**
     * Operands: a map, scale, shift, running mean, running variance. In training it normalises by the batch's own
     * statistics, and moves the running ones towards them by {@code momentum}.
     */
    record BatchNorm(double epsilon, double momentum, boolean training) implements Norm {}
}
