package io.bifocal.data.saliency;

import static io.bifocal.data.saliency.SaliencyScore.EPSILON;

import io.bifocal.data.image.Mask;
import java.util.List;

/** The S-measure of Fan et al. (2017), with α = 0.5. */
final class StructureMeasure {
    private StructureMeasure() {}

    /** The four blocks that meet just past the object's centroid. Some may be empty. */
    static List<Histogram> blocks(Mask prediction, Runs truth) {
        int width = truth.width;
        int height = truth.height;
        long count = 0;
        long sumX = 0;
        long sumY = 0;
        for (int y = 0; y < height; y++) {
            int[] edges = truth.edges(y);
            for (int edge = 1; edge < edges.length - 1; edge += 2) {
                long length = (long) edges[edge + 1] - edges[edge];
                count += length;
                sumX += length * (edges[edge] + edges[edge + 1] - 1) / 2;
                sumY += length * y;
            }
        }
        int cutX = (int) Math.rint(sumX / (double) Math.max(count, 1)) + 1;
        int cutY = (int) Math.rint(sumY / (double) Math.max(count, 1)) + 1;
        return List.of(
                Histogram.of(prediction, truth, 0, 0, cutX, cutY),
                Histogram.of(prediction, truth, cutX, 0, width, cutY),
                Histogram.of(prediction, truth, 0, cutY, cutX, height),
                Histogram.of(prediction, truth, cutX, cutY, width, height));
    }

    static double of(List<Histogram> blocks, double[] saliency, Moments object, Moments background) {
        if (object.count() == 0) {
            return 1 - background.mean();
        }
        if (background.count() == 0) {
            return object.mean();
        }
        double objects = object.count() * uniformity(object.mean(), object.deviation())
                + background.count() * uniformity(1 - background.mean(), background.deviation());
        double regions = blocks.stream()
                .mapToDouble(block -> weightedSimilarity(block, saliency))
                .sum();
        return Math.max(0, (objects + regions) / 2 / (object.count() + background.count()));
    }

    private static double uniformity(double mean, double deviation) {
        return 2 * mean / (mean * mean + 1 + deviation + EPSILON);
    }

    /** A block's structural similarity, times its area. */
    private static double weightedSimilarity(Histogram block, double[] saliency) {
        Moments all = Moments.of(block.both(), saliency);
        if (all.count() == 0) {
            return 0;
        }
        Moments object = Moments.of(block.object(), saliency);
        double x = all.mean();
        double y = (double) object.count() / all.count();
        double divisor = all.count() - 1 + EPSILON;
        double variances = (all.squares() + object.count() * (1 - y)) / divisor;
        double covariance = object.count() * (object.mean() - x) / divisor;
        double a = 4 * x * y * covariance;
        double b = (x * x + y * y) * variances;
        return all.count() * (a != 0 ? a / (b + EPSILON) : b == 0 ? 1 : 0);
    }
}
