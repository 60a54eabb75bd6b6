package io.bifocal.data.saliency;

/**
 * The saliency of a set of pixels.
 *
 * @param squares the sum of squared deviations from the mean
 */
record Moments(long count, double mean, double squares) {
    static Moments of(int[] counts, double[] saliency) {
        long count = 0;
        for (int n : counts) {
            count += n;
        }
        double mean = 0;
        for (int level = 0; level < counts.length; level++) {
            // Weighting by share leaves the mean of equal values exact, and their deviation 0, which S depends on.
            mean += saliency[level] * (counts[level] / (double) Math.max(count, 1));
        }
        double squares = 0;
        for (int level = 0; level < counts.length; level++) {
            squares += counts[level] * (saliency[level] - mean) * (saliency[level] - mean);
        }
        return new Moments(count, mean, squares);
    }

    double deviation() {
        return count > 1 ? Math.sqrt(squares / (count - 1)) : 0;
    }
}
