package io.bifocal.graph;

import java.util.List;
import java.util.SplittableRandom;

/** Operators with no operands. */
public sealed interface Source extends Op {
    Shape shape();

    @Override
    default Shape shape(List<Shape> operands) {
        return shape();
    }

    /** Given with each run: as float32, or as unsigned bytes that become the floats 0 to 255. */
    record Input(String name, Shape shape, boolean bytes) implements Source {}

    record Constant(Array array) implements Source {
        @Override
        public Shape shape() {
            return array.shape();
        }
    }

    record Parameter(String name, Shape shape, Role role, Init init) implements Source {
        /** What the optimiser does with a parameter. */
        public enum Role {
            /** Learned, with weight decay. */
            WEIGHT,
            /** A normalisation's scale: learned, with no decay. */
            SCALE,
            /** Learned, with no decay and a warm-up of its own. */
            BIAS,
            /** Not learned: a batch norm keeps it up to date. */
            STATISTIC
        }

        /** Depends on the seed and the name alone, so that adding a layer leaves the others as they were. */
        public Array initialValue(long seed) {
            var random = new SplittableRandom(new SplittableRandom(seed).nextLong() + name.hashCode()).split();
            return Array.generate(shape, index -> init.value(index, random));
        }
    }
}
