package io.bifocal.data.saliency;

import static io.bifocal.data.saliency.Histogram.LEVELS;

import io.bifocal.data.Assessment;
import io.bifocal.data.statistics.Interval;
import io.bifocal.data.statistics.Resamples;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The metrics of a set of images, which count equally. Curves are averaged before their mean and maximum are taken. */
final class SaliencySummary {
    /** Point t is for the pixels of level t and above, so the first selects everything. */
    record Curves(double[] precision, double[] recall, double[] f, double[] e) {}

    record Details(Curves curves) {}

    private final List<SaliencyScore> scores;
    private final Curves curves =
            new Curves(new double[LEVELS], new double[LEVELS], new double[LEVELS], new double[LEVELS]);

    SaliencySummary(List<SaliencyScore> scores) {
        this.scores = scores;
        scores.forEach(this::add);
    }

    static double[] resampledS(List<SaliencyScore> scores, Resamples resamples) {
        return resamples.means(scores.stream().mapToDouble(SaliencyScore::s).toArray());
    }

    Map<String, Double> metrics() {
        Map<String, Double> metrics = new LinkedHashMap<>();
        metrics.put("mae", mean(SaliencyScore::mae));
        metrics.put("s", mean(SaliencyScore::s));
        metrics.put("weightedF", mean(SaliencyScore::weightedF));
        metrics.put("adaptiveF", mean(SaliencyScore::adaptiveF));
        metrics.put("meanF", Arrays.stream(curves.f).average().orElseThrow());
        metrics.put("maxF", Arrays.stream(curves.f).max().orElseThrow());
        metrics.put("adaptiveE", mean(SaliencyScore::adaptiveE));
        metrics.put("meanE", Arrays.stream(curves.e).average().orElseThrow());
        metrics.put("maxE", Arrays.stream(curves.e).max().orElseThrow());
        return metrics;
    }

    Assessment assess() {
        return new Assessment(
                metrics(), Interval.of(resampledS(scores, new Resamples(scores.size()))), new Details(curves));
    }

    private double mean(ToDoubleFunction<SaliencyScore> metric) {
        return scores.stream().mapToDouble(metric).average().orElse(0);
    }

    private void add(SaliencyScore score) {
        long object = Arrays.stream(score.object()).sum();
        long background = Arrays.stream(score.background()).sum();
        long hits = 0;
        long falseAlarms = 0;
        for (int level = LEVELS - 1; level >= 0; level--) {
            hits += score.object()[level];
            falseAlarms += score.background()[level];
            var confusion = new Confusion(hits, falseAlarms, object, background);
            curves.precision[level] += confusion.precision() / scores.size();
            curves.recall[level] += confusion.recall() / scores.size();
            curves.f[level] += confusion.fMeasure() / scores.size();
            curves.e[level] += confusion.eMeasure() / scores.size();
        }
    }
}
