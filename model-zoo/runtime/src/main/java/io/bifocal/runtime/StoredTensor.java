package io.bifocal.runtime;

import io.bifocal.graph.Array;
import io.bifocal.graph.Shape;
import java.util.function.Supplier;

/** A tensor in an open file. Its numbers cost nothing until they are asked for. */
public record StoredTensor(Shape shape, Supplier<float[]> values) {
    public Array read() {
        return new Array(shape, values.get());
    }
}
