package io.bifocal.data.detection;

import java.util.List;

/** A class's precision and recall at IoU 0.5, for 1,000 cut-offs of confidence from 0 to 1, as Ultralytics has them. */
record ConfidenceCurve(double[] precision, double[] recall) {
    private static final int POINTS = 1000;
    private static final int SMOOTHING_RADIUS = 50;

    /** Between two detections' confidences both are interpolated. */
    static ConfidenceCurve of(ClassRanking ranking) {
        var curve = new ConfidenceCurve(new double[POINTS], new double[POINTS]);
        int[] outcomes = ranking.outcomes(Protocol.ULTRALYTICS);
        double objects = ranking.objects(Protocol.ULTRALYTICS);
        int point = POINTS - 1;
        int admitted = 0;
        int hits = 0;
        double lastConfidence = 0;
        double precision = 1;
        double recall = 0;
        for (int rank = 0; rank < outcomes.length; rank++) {
            if (Outcome.isScored(outcomes[rank], 0)) {
                double confidence = ranking.confidences[rank];
                hits += Outcome.isHit(outcomes[rank], 0) ? 1 : 0;
                admitted++;
                double nextPrecision = (double) hits / admitted;
                double nextRecall = hits / objects;
                for (; point >= 0 && confidence(point) > confidence; point--) {
                    double share =
                            admitted == 1 ? 0 : (lastConfidence - confidence(point)) / (lastConfidence - confidence);
                    curve.precision[point] = precision + share * (nextPrecision - precision);
                    curve.recall[point] = recall + share * (nextRecall - recall);
                }
                lastConfidence = confidence;
                precision = nextPrecision;
                recall = nextRecall;
            }
        }
        for (; point >= 0 && admitted > 0; point--) {
            curve.precision[point] = precision;
            curve.recall[point] = recall;
        }
        return curve;
    }

    static double confidence(int point) {
        return point / (POINTS - 1.0);
    }

    /** The cut-off, one for all classes, at which their mean F1 is best after smoothing. */
    static int bestPoint(List<ConfidenceCurve> classes) {
        double[] f1 = new double[POINTS];
        for (ConfidenceCurve curve : classes) {
            for (int point = 0; point < POINTS; point++) {
                f1[point] += curve.f1(point);
            }
        }
        int best = 0;
        double most = 0;
        for (int point = 0; point < POINTS; point++) {
            double sum = 0;
            for (int other = point - SMOOTHING_RADIUS; other <= point + SMOOTHING_RADIUS; other++) {
                sum += f1[Math.clamp(other, 0, POINTS - 1)];
            }
            if (sum > most) {
                most = sum;
                best = point;
            }
        }
        return best;
    }

    double f1(int point) {
        return recall[point] == 0 ? 0 : 2 * precision[point] * recall[point] / (precision[point] + recall[point]);
    }
}
