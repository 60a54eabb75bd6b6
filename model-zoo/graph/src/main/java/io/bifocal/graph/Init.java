package io.bifocal.graph;

import java.util.random.RandomGenerator;

/** How a parameter starts, element by element. */
@FunctionalInterface
public interface Init {
    Init ZERO = constant(0);
    Init ONE = constant(1);

    double value(int index, RandomGenerator random);

    static Init constant(double value) {
        return (_, _) -> value;
    }

    static Init normal(double deviation) {
        return (_, random) -> random.nextGaussian() * deviation;
    }

    /** Uniform within ±fanIn^−½, PyTorch's default for convolutions and linear layers. */
    static Init fanIn(int fanIn) {
        double bound = 1 / Math.sqrt(fanIn);
        return (_, random) -> random.nextDouble(-bound, bound);
    }
}
