package io.bifocal.web.experiment;

import io.bifocal.data.statistics.Interval;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs side by side, on each split on which all of them were scored.
 *
 * @param baseline the id of the run that the others are measured against
 */
record Comparison(String headline, String baseline, List<Split> splits, List<String> notes) {
    /** @param data the baseline's label for it */
    record Split(String data, int images, List<Run> runs) {}

    /**
     * @param score the headline metric
     * @param rank from 1; null if any of the runs has trained on the split
     * @param difference null for the baseline
     */
    record Run(
            String id,
            String name,
            boolean onTrainingData,
            boolean onValidationData,
            double score,
            Interval interval,
            @Nullable Integer rank,
            @Nullable Difference difference,
            Map<String, Double> metrics) {}

    /** @param verdict {@code better}, {@code worse} or {@code unclear} */
    record Difference(double value, Interval interval, String verdict) {
        /** With fewer images than this, bootstrap intervals are far too narrow to decide anything. */
        static final int MIN_IMAGES = 10;

        static Difference of(double value, Interval interval, boolean decides) {
            boolean clear = decides && (interval.low() > 0 || interval.high() < 0);
            return new Difference(value, interval, !clear ? "unclear" : interval.low() > 0 ? "better" : "worse");
        }
    }
}
