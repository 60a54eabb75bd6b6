package io.bifocal.data.detection;

import static io.bifocal.data.detection.Outcome.THRESHOLDS;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A class's precision and recall, at one IoU threshold, as ever less confident detections are admitted.
 *
 * @param falseAlarms for each hit, how many came before it; and then how many there are in all
 */
record Curve(int objects, int[] falseAlarms) {
    /** Recall is sampled at 0, 0.01, … 1. */
    static final int RECALLS = 101;

    private static final int MISS_RATE_POINTS = 9;
    private static final double LEAST_MISS_RATE = 1e-10;

    /** One for each threshold. */
    static List<Curve> of(ClassRanking ranking, Protocol protocol) {
        int objects = ranking.objects(protocol);
        int[][] before = new int[THRESHOLDS][objects + 1];
        int[] hits = new int[THRESHOLDS];
        int[] falseAlarms = new int[THRESHOLDS];
        // Most detections are false alarms at every threshold, and one count serves for them.
        int plain = 0;
        for (int outcome : ranking.outcomes(protocol)) {
            if (outcome == Outcome.FALSE_ALARM) {
                plain++;
            } else if (outcome != Outcome.NOT_SCORED) {
                for (int t = 0; t < THRESHOLDS; t++) {
                    if (Outcome.isHit(outcome, t)) {
                        before[t][hits[t]++] = plain + falseAlarms[t];
                    } else if (Outcome.isScored(outcome, t)) {
                        falseAlarms[t]++;
                    }
                }
            }
        }
        for (int t = 0; t < THRESHOLDS; t++) {
            before[t][hits[t]] = plain + falseAlarms[t];
        }
        return IntStream.range(0, THRESHOLDS)
                .mapToObj(t -> new Curve(objects, Arrays.copyOf(before[t], hits[t] + 1)))
                .toList();
    }

    /** The fewest hits whose recall reaches a step, in the arithmetic of COCO's evaluator. */
    static int hitsToReach(int step, int objects) {
        int hits = step * objects / (RECALLS - 1);
        return (double) hits / objects >= step * 0.01 ? hits : hits + 1;
    }

    int hits() {
        return falseAlarms.length - 1;
    }

    double recall() {
        return (double) hits() / objects;
    }

    /** At each step of recall, the best precision there or beyond. */
    double[] precisions() {
        double[] best = envelope();
        double[] precisions = new double[RECALLS];
        for (int step = 0; step < RECALLS; step++) {
            precisions[step] = best[Math.clamp(hitsToReach(step, objects), 1, hits() + 1)];
        }
        return precisions;
    }

    double averagePrecision() {
        double sum = 0;
        for (double precision : precisions()) {
            sum += precision;
        }
        return sum / RECALLS;
    }

    /**
     * Ultralytics' AP joins the curve's points with straight lines, the last of them to precision 0 at recall 1, and
     * integrates by the trapezoid rule. It is therefore higher than COCO's unless nearly every object is found.
     */
    double trapezoidPrecision() {
        if (hits() == 0) {
            return 0;
        }
        double[] best = envelope();
        double sum = 0;
        int found = 0;
        for (int step = 0; step < RECALLS - 1; step++) {
            double recall = step * 0.01;
            while (found < hits() && (found + 1.0) / objects <= recall) {
                found++;
            }
            int admitted = found + falseAlarms[found];
            double left = admitted == 0 ? 1 : Math.max((double) found / admitted, best[found + 1]);
            double from = (double) found / objects;
            double to = found < hits() ? (found + 1.0) / objects : 1;
            sum += (left + (best[found + 1] - left) * (recall - from) / (to - from)) * (step == 0 ? 0.5 : 1);
        }
        return sum / (RECALLS - 1);
    }

    /** The geometric mean of the miss rate at 0.01 to 1 false alarms an image (Dollár et al., 2012). */
    double logAverageMissRate(int images) {
        double sum = 0;
        int found = 0;
        for (int point = 0; point < MISS_RATE_POINTS; point++) {
            double allowed = Math.pow(10, point / 4.0 - 2);
            while (found < hits() && (double) falseAlarms[found] / images <= allowed) {
                found++;
            }
            sum += Math.log(Math.max(1 - (double) found / objects, LEAST_MISS_RATE));
        }
        return Math.exp(sum / MISS_RATE_POINTS);
    }

    /** For k from 1, the best precision with k hits or more; 0 past the last hit. */
    private double[] envelope() {
        double[] best = new double[hits() + 2];
        for (int k = hits(); k > 0; k--) {
            best[k] = Math.max(best[k + 1], (double) k / (k + falseAlarms[k - 1]));
        }
        return best;
    }
}
