package io.bifocal.data.detection;

import static io.bifocal.data.detection.Outcome.THRESHOLDS;

import io.bifocal.data.Assessment;
import io.bifocal.data.statistics.Interval;
import io.bifocal.data.statistics.Resamples;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** The metrics of a set of images. Each is a mean over the classes for which it is defined. */
final class DetectionSummary {
    /** These are 0 where there is no object at all. Any other metric that no class defines is left out. */
    private static final List<String> ALWAYS = List.of("map", "map50", "map75");

    private static final List<String> ORDER = List.of(("map map50 map75 mapSmall mapMedium mapLarge ar1 ar10 ar100"
                    + " arSmall arMedium arLarge precision recall f1 missRate ultralyticsMap ultralyticsMap50")
            .split(" ", -1));
    private static final Map<Protocol, String> SIZES =
            Map.of(Protocol.SMALL, "Small", Protocol.MEDIUM, "Medium", Protocol.LARGE, "Large");

    /** @param confidence the cut-off at which precision, recall and F1 are given */
    record Details(double confidence, List<ClassDetails> classes, List<Confusions.Cell> confusion) {}

    /** @param precisions at IoU 0.5, for recalls 0, 0.01, … 1 */
    record ClassDetails(String name, int objects, Map<String, Double> metrics, double[] precisions) {}

    private record OfClass(ClassRanking ranking, Map<Protocol, List<Curve>> curves, ConfidenceCurve byConfidence) {
        static OfClass of(ClassRanking ranking) {
            var curves = new EnumMap<Protocol, List<Curve>>(Protocol.class);
            for (Protocol protocol : Protocol.values()) {
                curves.put(protocol, ranking.objects(protocol) == 0 ? List.of() : Curve.of(ranking, protocol));
            }
            return new OfClass(ranking, curves, ConfidenceCurve.of(ranking));
        }

        /** One for each threshold, or none if the protocol leaves the class no object. */
        List<Curve> under(Protocol protocol) {
            return curves.getOrDefault(protocol, List.of());
        }
    }

    private final List<DetectionScore> images;
    private final List<OfClass> classes;
    private final int cutOff;

    DetectionSummary(List<DetectionScore> images) {
        this.images = images;
        classes = ClassRanking.of(images).parallelStream().map(OfClass::of).toList();
        cutOff = ConfidenceCurve.bestPoint(classes.stream()
                .filter(one -> !one.under(Protocol.ULTRALYTICS).isEmpty())
                .map(OfClass::byConfidence)
                .toList());
    }

    Map<String, Double> metrics() {
        return means(classes.stream().map(this::metrics).toList());
    }

    Assessment assess(IntFunction<String> names) {
        List<ClassDetails> details = classes.stream()
                .map(one -> new ClassDetails(
                        names.apply(one.ranking.id),
                        one.ranking.objects(Protocol.ALL),
                        means(List.of(metrics(one))),
                        one.under(Protocol.ALL).getFirst().precisions()))
                .toList();
        List<ClassRanking> rankings = classes.stream().map(OfClass::ranking).toList();
        return new Assessment(
                means(details.stream().map(ClassDetails::metrics).toList()),
                Interval.of(ResampledPrecision.map50(rankings, new Resamples(images.size()))),
                new Details(ConfidenceCurve.confidence(cutOff), details, Confusions.cells(images, names)));
    }

    private Map<String, Double> metrics(OfClass one) {
        Map<String, Double> metrics = new LinkedHashMap<>();
        List<Curve> all = one.under(Protocol.ALL);
        metrics.put("map", mean(all, Curve::averagePrecision));
        metrics.put("map50", all.getFirst().averagePrecision());
        metrics.put("map75", all.get(5).averagePrecision());
        metrics.put("ar1", recallWithin(1, one.ranking));
        metrics.put("ar10", recallWithin(10, one.ranking));
        metrics.put("ar100", mean(all, Curve::recall));
        metrics.put("missRate", all.getFirst().logAverageMissRate(images.size()));
        SIZES.forEach((size, name) -> {
            if (!one.under(size).isEmpty()) {
                metrics.put("map" + name, mean(one.under(size), Curve::averagePrecision));
                metrics.put("ar" + name, mean(one.under(size), Curve::recall));
            }
        });
        List<Curve> ultralytics = one.under(Protocol.ULTRALYTICS);
        if (!ultralytics.isEmpty()) {
            metrics.put("precision", one.byConfidence.precision()[cutOff]);
            metrics.put("recall", one.byConfidence.recall()[cutOff]);
            metrics.put("f1", one.byConfidence.f1(cutOff));
            metrics.put("ultralyticsMap", mean(ultralytics, Curve::trapezoidPrecision));
            metrics.put("ultralyticsMap50", ultralytics.getFirst().trapezoidPrecision());
        }
        return metrics;
    }

    /** Recall, averaged over the thresholds, with only so many detections of the class in each image. */
    private static double recallWithin(int limit, ClassRanking ranking) {
        int[] outcomes = ranking.outcomes(Protocol.ALL);
        double hits = 0;
        for (int rank = 0; rank < outcomes.length; rank++) {
            hits += ranking.places[rank] < limit ? Outcome.hits(outcomes[rank]) : 0;
        }
        return hits / THRESHOLDS / ranking.objects(Protocol.ALL);
    }

    private static double mean(List<Curve> curves, ToDoubleFunction<Curve> metric) {
        return curves.stream().mapToDouble(metric).average().orElseThrow();
    }

    private static Map<String, Double> means(List<Map<String, Double>> byClass) {
        Map<String, Double> means = new LinkedHashMap<>();
        for (String name : ORDER) {
            List<Double> values = new ArrayList<>();
            byClass.stream().filter(one -> one.containsKey(name)).forEach(one -> values.add(one.get(name)));
            if (!values.isEmpty() || ALWAYS.contains(name)) {
                means.put(
                        name,
                        values.stream()
                                .mapToDouble(Double::doubleValue)
                                .average()
                                .orElse(0));
            }
        }
        return means;
    }
}
