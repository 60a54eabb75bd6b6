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

    /** A false alarm's weight by squared distance from the object. At the table's end it is within 1e-7 of 2. */
    private static final double[] IMPORTANCE = IntStream.rangeClosed(0, 120 * 120)
            .mapToDouble(squared -> 2 - Math.pow(0.5, Math.sqrt(squared) / 5))
            .toArray();

    private final byte[] levels;
    private final Mask truth;
    private final double[] saliency;
    private final int width;

    /** The last TAPS rows, padded with zeros, in which every pixel has the error of its nearest object pixel. */
    private final float[][] errors;

    private final float[] columnSums;

    private WeightedF(Mask prediction, Mask truth, double[] saliency) {
        this.levels = prediction.values();
        this.truth = truth;
        this.saliency = saliency;
        width = truth.width();
        errors = new float[TAPS][width + 2 * RADIUS];
        columnSums = new float[width + 2 * RADIUS];
    }

    static double of(Mask prediction, Mask truth, double[] saliency, long objectPixels) {
        return objectPixels == 0 ? 0 : new WeightedF(prediction, truth, saliency).measure(objectPixels);
    }

    private double measure(long objectPixels) {
        var transform = new NearestObject(truth);
        int[] nearest = new int[width];
        int[] squaredDistances = new int[width];
        double missed = 0;
        double falseAlarms = 0;
        for (int y = 0; y < truth.height() + RADIUS; y++) {
            if (y < truth.height()) {
                transform.row(y, nearest, squaredDistances);
                falseAlarms += spread(y, nearest, squaredDistances);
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

    /** Fills in row y of the errors, and returns the weighted error of its background. */
    private double spread(int y, int[] nearest, int[] squaredDistances) {
        float[] row = errors[y % TAPS];
        double sum = 0;
        for (int x = 0; x < width; x++) {
            int squared = squaredDistances[x];
            // The blur never carries a farther pixel's error to the object.
            if (squared <= 2 * RADIUS * RADIUS) {
                row[x + RADIUS] = (float) (1 - saliency[levels[nearest[x]] & 255]);
            }
            if (squared > 0) {
                sum += saliency[levels[y * width + x] & 255] * IMPORTANCE[Math.min(squared, IMPORTANCE.length - 1)];
            }
        }
        return sum;
    }

    /** The error on row y of the object, where a pixel is forgiven down to the error of its surroundings. */
    private double missed(int y) {
        Arrays.fill(columnSums, 0);
        for (int tap = 0; tap < TAPS; tap++) {
            float[] row = errors[Math.floorMod(y + tap - RADIUS, TAPS)];
            float weight = GAUSSIAN[tap];
            for (int x = 0; x < columnSums.length; x++) {
                columnSums[x] += weight * row[x];
            }
        }
        float[] own = errors[y % TAPS];
        double sum = 0;
        for (int x = 0; x < width; x++) {
            if (truth.isObject(y * width + x) && own[x + RADIUS] > 0) {
                float blurred = 0;
                for (int tap = 0; tap < TAPS; tap++) {
                    blurred += GAUSSIAN[tap] * columnSums[x + tap];
                }
                sum += Math.min(own[x + RADIUS], blurred);
            }
        }
        return sum;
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
