package io.bifocal.data.statistics;

import java.util.Arrays;

/** The middle 95% of a score's values over {@link Resamples}. */
public record Interval(double low, double high) {
    private static final double TAIL = 0.025;

    public static Interval of(double[] resampled) {
        double[] sorted = resampled.clone();
        Arrays.sort(sorted);
        int cut = (int) (TAIL * sorted.length);
        return new Interval(sorted[cut], sorted[sorted.length - 1 - cut]);
    }

    /** Pairing takes out what the two share: that some images are hard for both. */
    public static Interval ofDifference(double[] resampled, double[] baseline) {
        double[] differences = new double[resampled.length];
        Arrays.setAll(differences, resample -> resampled[resample] - baseline[resample]);
        return of(differences);
    }
}
