package io.bifocal.data.saliency;

import static io.bifocal.data.saliency.SaliencyScore.EPSILON;

import io.bifocal.data.image.Mask;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The weighted F-measure of Margolin et al. (2014), with β² = 1. */
final class WeightedF {
    private static final int RADIUS = 3;
    private static final int TAPS = 2 * RADIUS + 1;
    private static final float[] GAUSSIAN = gaussian(5);

    /** A pixel under the blur of an object pixel is within √18 of the object, so this far at most along each axis. */
    private static final int REACH = 4;

    /** A false alarm's weight by squared distance from the object. At the table's end it is within 1e-7 of 2. */
    private static final double[] IMPORTANCE = IntStream.rangeClosed(0, 120 * 120)
            .mapToDouble(squared -> 2 - Math.pow(0.5, Math.sqrt(squared) / 5))
            .toArray();

    private final byte[] levels;
    private final Runs truth;
    private final double[] saliency;
    private final int width;

    /**
     * The last TAPS rows, padded with zeros, in which every pixel has the error of its nearest object pixel. Pixels
     * from which the blur cannot reach the object hold stale values.
     */
    private final float[][] errors;

    private final float[] columnSums;

    private int y;
    private double falseAlarms;

    private WeightedF(Mask prediction, Runs truth, double[] saliency) {
        this.levels = prediction.values();
        this.truth = truth;
        this.saliency = saliency;
        width = truth.width;
        errors = new float[TAPS][width + 2 * RADIUS];
        columnSums = new float[width + 2 * RADIUS];
    }

    static double of(Mask prediction, Runs truth, double[] saliency, long objectPixels) {
        return objectPixels == 0 ? 0 : new WeightedF(prediction, truth, saliency).measure((int) objectPixels);
    }

    private double measure(int objectPixels) {
        var transform = new NearestObject(truth, objectPixels);
        NearestObject.Listener background = this::background;
        double missed = 0;
        for (y = 0; y < truth.height + RADIUS; y++) {
            if (y < truth.height) {
                transform.row(y, background);
                object();
            } else {
                Arrays.fill(errors[y % TAPS], 0);
            }
            if (y >= RADIUS) {
                missed += missed(y - RADIUS);
            }
        }
        double hits = objectPixels - missed;
        double recall = hits / objectPixels;
        double precision = hits / (hits + falseAlarms + EPSILON);
        return 2 * recall * precision / (recall + precision + EPSILON);
    }

    private void background(int from, int to, int column, int row) {
        int gap = (row - y) * (row - y);
        if (gap <= REACH * REACH) {
            float[] own = errors[y % TAPS];
            for (int x = Math.max(from, column - REACH); x < Math.min(to, column + REACH + 1); x++) {
                own[x + RADIUS] = error(row * width + column);
            }
        }
        double sum = 0;
        for (int x = from; x < to; x++) {
            int level = levels[y * width + x] & 255;
            if (level != 0) {
                sum += saliency[level] * IMPORTANCE[Math.min((x - column) * (x - column) + gap, IMPORTANCE.length - 1)];
            }
        }
        falseAlarms += sum;
    }

    private void object() {
        float[] own = errors[y % TAPS];
        int[] edges = truth.edges(y);
        for (int edge = 1; edge < edges.length - 1; edge += 2) {
            for (int x = edges[edge]; x < edges[edge + 1]; x++) {
                own[x + RADIUS] = error(y * width + x);
            }
        }
    }

    private float error(int objectPixel) {
        return (float) (1 - saliency[levels[objectPixel] & 255]);
    }

    /** The error on a row of the object, where a pixel is forgiven down to the error of its surroundings. */
    private double missed(int row) {
        float[] own = errors[row % TAPS];
        int[] edges = truth.edges(row);
        double sum = 0;
        for (int edge = 1; edge < edges.length - 1; edge += 2) {
            blurColumns(row, edges[edge], edges[edge + 1] + 2 * RADIUS);
            for (int x = edges[edge]; x < edges[edge + 1]; x++) {
                if (own[x + RADIUS] > 0) {
                    float blurred = 0;
                    for (int tap = 0; tap < TAPS; tap++) {
                        blurred += GAUSSIAN[tap] * columnSums[x + tap];
                    }
                    sum += Math.min(own[x + RADIUS], blurred);
                }
            }
        }
        return sum;
    }

    private void blurColumns(int row, int from, int to) {
        Arrays.fill(columnSums, from, to, 0);
        for (int tap = 0; tap < TAPS; tap++) {
            float[] source = errors[Math.floorMod(row + tap - RADIUS, TAPS)];
            float weight = GAUSSIAN[tap];
            for (int x = from; x < to; x++) {
                columnSums[x] += weight * source[x];
            }
        }
    }

    private static float[] gaussian(double sigma) {
        double[] bell = IntStream.rangeClosed(-RADIUS, RADIUS)
                .mapToDouble(x -> Math.exp(-x * x / (2 * sigma * sigma)))
                .toArray();
        double sum = Arrays.stream(bell).sum();
        float[] weights = new float[TAPS];
        for (int tap = 0; tap < TAPS; tap++) {
            weights[tap] = (float) (bell[tap] / sum);
        }
        return weights;
    }
}
