package io.bifocal.data.detection;

import static io.bifocal.data.detection.Curve.RECALLS;
import static io.bifocal.data.statistics.Resamples.COUNT;

import io.bifocal.data.statistics.Resamples;
import java.util.Arrays;
import java.util.List;

/**
 * mAP50 of every resample. A resample only changes how often each detection counts, never their order, so one walk down
 * a class's ranking serves all of them, in loops over the resamples that the compiler vectorises.
 */
final class ResampledPrecision {
    private final int[] objects = new int[COUNT];
    private final int[] hits = new int[COUNT];
    private final int[] admitted = new int[COUNT];

    // The last step of recall that each resample has reached, and the hits that it needs for the next.
    private final int[] steps = new int[COUNT];
    private final int[] needed = new int[COUNT];

    /** For each resample and step, the best precision while that step was the last one reached. */
    private final float[] best = new float[COUNT * RECALLS];

    private final float[] bestInStep = new float[COUNT];

    private ResampledPrecision(ClassRanking ranking, Resamples resamples) {
        for (int image : ranking.objectImages) {
            add(objects, resamples.timesOf(image));
        }
        Arrays.setAll(needed, resample -> Curve.hitsToReach(1, objects[resample]));
        int[] outcomes = ranking.outcomes(Protocol.ALL);
        int end = outcomes.length;
        while (end > 0 && !Outcome.isHit(outcomes[end - 1], 0)) {
            end--;
        }
        for (int rank = 0; rank < end; rank++) {
            if (Outcome.isScored(outcomes[rank], 0)) {
                byte[] times = resamples.timesOf(ranking.images[rank]);
                add(admitted, times);
                if (Outcome.isHit(outcomes[rank], 0)) {
                    add(hits, times);
                    advance();
                    notePrecision();
                }
            }
        }
    }

    /** As in the score itself, a class counts only where it has objects. */
    static double[] map50(List<ClassRanking> classes, Resamples resamples) {
        List<double[]> byClass = classes.parallelStream()
                .map(ranking -> new ResampledPrecision(ranking, resamples).averages())
                .toList();
        double[] means = new double[COUNT];
        for (int resample = 0; resample < COUNT; resample++) {
            int present = 0;
            for (double[] averages : byClass) {
                if (!Double.isNaN(averages[resample])) {
                    means[resample] += averages[resample];
                    present++;
                }
            }
            means[resample] /= Math.max(present, 1);
        }
        return means;
    }

    private static void add(int[] sums, byte[] times) {
        for (int resample = 0; resample < COUNT; resample++) {
            sums[resample] += times[resample];
        }
    }

    private void advance() {
        for (int resample = 0; resample < COUNT; resample++) {
            if (hits[resample] >= needed[resample]) {
                advance(resample);
            }
        }
    }

    private void advance(int resample) {
        best[resample * RECALLS + steps[resample]] = bestInStep[resample];
        bestInStep[resample] = 0;
        do {
            steps[resample]++;
            needed[resample] = Curve.hitsToReach(steps[resample] + 1, objects[resample]);
        } while (hits[resample] >= needed[resample]);
    }

    private void notePrecision() {
        for (int resample = 0; resample < COUNT; resample++) {
            float precision = hits[resample] / (float) Math.max(admitted[resample], 1);
            bestInStep[resample] = Math.max(bestInStep[resample], precision);
        }
    }

    /** NaN where a resample has no object. */
    private double[] averages() {
        double[] averages = new double[COUNT];
        for (int resample = 0; resample < COUNT; resample++) {
            float envelope = bestInStep[resample];
            double sum = 0;
            for (int step = steps[resample]; step >= 0; step--) {
                envelope = Math.max(envelope, best[resample * RECALLS + step]);
                sum += envelope;
            }
            averages[resample] = objects[resample] == 0 ? Double.NaN : sum / RECALLS;
        }
        return averages;
    }
}
