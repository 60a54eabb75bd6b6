package io.bifocal.graph;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Numbers in host memory, last axis fastest. Nobody changes them once they are here. */
public record Array(Shape shape, float[] values) {
    public Array {
        Shape.require(
                shape.symbols().isEmpty() && shape.size() == values.length,
                "%s values do not fill %s",
                values.length,
                shape);
    }

    public static Array scalar(double value) {
        return new Array(Shape.of(), new float[] {(float) value});
    }

    public static Array vector(float... values) {
        return new Array(Shape.of(values.length), values);
    }

    /** Asks for each element in turn, by its flat index. */
    public static Array generate(Shape shape, IntToDoubleFunction element) {
        var values = new float[Math.toIntExact(shape.size())];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) element.applyAsDouble(i);
        }
        return new Array(shape, values);
    }

    /** The values under one index of the first axis. */
    public float[] row(int index) {
        int length = values.length / shape.get(0);
        return Arrays.copyOfRange(values, index * length, (index + 1) * length);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Array that && shape.equals(that.shape) && Arrays.equals(values, that.values);
    }

    @Override
    public int hashCode() {
        return 31 * shape.hashCode() + Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return "Array" + shape;
    }
}
