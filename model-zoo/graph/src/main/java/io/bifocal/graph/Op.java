package io.bifocal.graph;

import java.util.List;

/** An operator and its fixed attributes. Every back end implements each one. */
public sealed interface Op permits Source, Elementwise, Layout, Reduction, Product, Norm, Scan {
    /** The result's shape. Throws {@link IllegalArgumentException} if the operands do not fit. */
    Shape shape(List<Shape> operands);

    /** Multiply-accumulates per image, counted as the VMamba paper counts them. */
    default long macs(List<Shape> operands, Shape result) {
        return 0;
    }

    /** Whether a gradient flows from the result back to the operands. */
    default boolean differentiable() {
        return true;
    }
}
