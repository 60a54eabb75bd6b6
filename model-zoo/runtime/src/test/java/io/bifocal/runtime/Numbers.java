package io.bifocal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.graph.Array;
import io.bifocal.graph.Shape;
import java.util.random.RandomGenerator;

/** Random arrays, and comparisons by relative error. */
public final class Numbers {
    private Numbers() {}

    public static Array gaussian(RandomGenerator random, Shape shape) {
        return Array.generate(shape, _ -> random.nextGaussian());
    }

    /** ‖actual − expected‖ / ‖expected‖. */
    public static double relativeError(float[] actual, float[] expected) {
        assertThat(actual).hasSameSizeAs(expected);
        double difference = 0;
        double norm = 0;
        for (int i = 0; i < actual.length; i++) {
            difference += Math.pow((double) actual[i] - expected[i], 2);
            norm += Math.pow(expected[i], 2);
        }
        return difference == 0 ? 0 : Math.sqrt(difference / norm);
    }

    public static void assertClose(String what, float[] actual, float[] expected, double tolerance) {
        assertThat(relativeError(actual, expected)).as(what).isNotNaN().isLessThanOrEqualTo(tolerance);
    }

    public static void assertClose(String what, Array actual, Array expected, double tolerance) {
        assertThat(actual.shape()).as(what).isEqualTo(expected.shape());
        assertClose(what, actual.values(), expected.values(), tolerance);
    }
}
