package io.bifocal.graph;

import java.util.Arrays;

/** A fixed linear filter along one axis of a map, as the weight of each old position in each new one. */
@FunctionalInterface
public interface Filter {
    /** Adds each old position's weight in new position {@code i} to {@code weights}, which has the old length. */
    void row(int i, int newLength, double[] weights);

    /** Interpolates between half-pixel centres. */
    Filter BILINEAR = (i, newLength, weights) -> {
        double at = Math.clamp((i + 0.5) * weights.length / newLength - 0.5, 0, weights.length - 1);
        int below = (int) at;
        weights[below] += 1 - (at - below);
        weights[Math.min(below + 1, weights.length - 1)] += at - below;
    };

    /** Averages the old positions that each new cell touches, as adaptive pooling does. */
    Filter AVERAGE = (i, newLength, weights) ->
            average(weights, i * weights.length / newLength, Math.ceilDiv((i + 1) * weights.length, newLength));

    /** Averages pairs; an odd position at the end stands alone. */
    Filter HALVE = (i, _, weights) -> average(weights, 2 * i, Math.min(2 * i + 2, weights.length));

    /** Repeats each position. */
    static Filter repeat(int times) {
        return (i, _, weights) -> weights[i / times] = 1;
    }

    /** The mean of a centred window, counting zeros beyond the edges. */
    static Filter box(int window) {
        return (i, _, weights) -> {
            for (int j = Math.max(i - window / 2, 0); j <= Math.min(i + window / 2, weights.length - 1); j++) {
                weights[j] = 1.0 / window;
            }
        };
    }

    /** Filters both axes of a map, keeping its size. */
    default Tensor apply(Tensor map) {
        return apply(map, map.height(), map.width());
    }

    default Tensor apply(Tensor map, int height, int width) {
        return along(along(map, 1, height), 2, width);
    }

    private Tensor along(Tensor map, int axis, int newLength) {
        int length = map.shape().get(axis);
        var matrix = new float[newLength * length];
        for (int i = 0; i < newLength; i++) {
            var weights = new double[length];
            row(i, newLength, weights);
            for (int j = 0; j < length; j++) {
                matrix[i * length + j] = (float) weights[j];
            }
        }
        return map.apply(
                new Product.Resample(axis), map.graph().constant(new Array(Shape.of(newLength, length), matrix)));
    }

    private static void average(double[] weights, int from, int to) {
        Arrays.fill(weights, from, to, 1.0 / (to - from));
    }
}
