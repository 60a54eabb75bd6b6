package io.bifocal.data.saliency;

import static io.bifocal.data.saliency.Histogram.LEVELS;

import io.bifocal.data.ImageScore;
import io.bifocal.data.image.Mask;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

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
    static SaliencyScore of(Mask prediction, Mask truth) {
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

    /** Images count equally. Curves are averaged before their mean and maximum are taken. */
    static Map<String, Double> summarise(List<SaliencyScore> scores) {
        double[] f = meanCurve(scores, Confusion::fMeasure);
        double[] e = meanCurve(scores, Confusion::eMeasure);
        Map<String, Double> metrics = new LinkedHashMap<>();
        metrics.put("mae", mean(scores, SaliencyScore::mae));
        metrics.put("s", mean(scores, SaliencyScore::s));
        metrics.put("weightedF", mean(scores, SaliencyScore::weightedF));
        metrics.put("adaptiveF", mean(scores, SaliencyScore::adaptiveF));
        metrics.put("meanF", Arrays.stream(f).average().orElseThrow());
        metrics.put("maxF", Arrays.stream(f).max().orElseThrow());
        metrics.put("adaptiveE", mean(scores, SaliencyScore::adaptiveE));
        metrics.put("meanE", Arrays.stream(e).average().orElseThrow());
        metrics.put("maxE", Arrays.stream(e).max().orElseThrow());
        return metrics;
    }

    private static double mean(List<SaliencyScore> scores, ToDoubleFunction<SaliencyScore> metric) {
        return scores.stream().mapToDouble(metric).average().orElse(0);
    }

    private static double[] meanCurve(List<SaliencyScore> scores, ToDoubleFunction<Confusion> measure) {
        double[] curve = new double[LEVELS];
        for (SaliencyScore score : scores) {
            long object = Arrays.stream(score.object).sum();
            long background = Arrays.stream(score.background).sum();
            long hits = 0;
            long falseAlarms = 0;
            for (int level = LEVELS - 1; level >= 0; level--) {
                hits += score.object[level];
                falseAlarms += score.background[level];
                curve[level] +=
                        measure.applyAsDouble(new Confusion(hits, falseAlarms, object, background)) / scores.size();
            }
        }
        return curve;
    }
}
