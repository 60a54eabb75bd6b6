package io.bifocal.data.saliency;

import static io.bifocal.data.saliency.Histogram.LEVELS;

import io.bifocal.data.ImageScore;
import io.bifocal.data.image.Mask;
import java.util.List;

/**
 * One image's saliency metrics, as PySODMetrics defines them.
 *
 * @param object how many object pixels were given each of 256 levels, after the stretch; with {@code background} this
 *     yields the F and E curves exactly, in a fraction of their space
 */
public record SaliencyScore(
        double mae, double s, double weightedF, double adaptiveF, double adaptiveE, int[] object, int[] background)
        implements ImageScore {
    static final double EPSILON = Math.ulp(1.0);

    /** Scores a prediction of the mask's size. */
    static SaliencyScore of(Mask prediction, Mask mask) {
        var truth = new Runs(mask);
        List<Histogram> blocks = StructureMeasure.blocks(prediction, truth);
        Histogram whole = blocks.stream().reduce(Histogram.empty(), Histogram::plus);
        double[] saliency = whole.stretched();
        Moments all = Moments.of(whole.both(), saliency);
        Moments object = Moments.of(whole.object(), saliency);
        Moments background = Moments.of(whole.background(), saliency);

        double threshold = Math.min(2 * all.mean(), 1);
        Histogram stretched = Histogram.empty();
        long hits = 0;
        long falseAlarms = 0;
        for (int level = 0; level < LEVELS; level++) {
            int bin = (int) (saliency[level] * 255);
            stretched.object()[bin] += whole.object()[level];
            stretched.background()[bin] += whole.background()[level];
            if (saliency[level] >= threshold) {
                hits += whole.object()[level];
                falseAlarms += whole.background()[level];
            }
        }
        var adaptive = new Confusion(hits, falseAlarms, object.count(), background.count());
        return new SaliencyScore(
                (object.count() * (1 - object.mean()) + background.count() * background.mean()) / all.count(),
                StructureMeasure.of(blocks, saliency, object, background),
                WeightedF.of(prediction, truth, saliency, object.count()),
                adaptive.fMeasure(),
                adaptive.eMeasure(),
                stretched.object(),
                stretched.background());
    }
}
