package io.bifocal.data.detection;

import static io.bifocal.data.detection.DetectionScore.THRESHOLDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.bifocal.data.detection.DetectionScore.ClassScore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** COCO's mean average precision, over the classes that have objects. With no objects at all it is 0. */
final class AveragePrecision {
    private static final int RECALLS = 101;

    private AveragePrecision() {}

    static Map<String, Double> summarise(List<DetectionScore> images) {
        Map<Integer, List<ClassScore>> byClass = images.stream()
                .flatMap(image -> image.classes().stream())
                .collect(groupingBy(ClassScore::id, TreeMap::new, toList()));
        List<double[]> precisions = new ArrayList<>();
        for (List<ClassScore> scores : byClass.values()) {
            int objects = scores.stream().mapToInt(ClassScore::objects).sum();
            if (objects > 0) {
                int[] hits = rankedHits(scores);
                double[] byThreshold = new double[THRESHOLDS];
                Arrays.setAll(byThreshold, threshold -> averagePrecision(hits, threshold, objects));
                precisions.add(byThreshold);
            }
        }
        Map<String, Double> metrics = new LinkedHashMap<>();
        metrics.put("map", mean(precisions, 0, THRESHOLDS));
        metrics.put("map50", mean(precisions, 0, 1));
        metrics.put("map75", mean(precisions, 5, 6));
        return metrics;
    }

    /** Equal confidences keep the order of their images. */
    private static int[] rankedHits(List<ClassScore> scores) {
        int[] hits = scores.stream()
                .flatMapToInt(score -> Arrays.stream(score.hits()))
                .toArray();
        long[] keys = new long[hits.length];
        int index = 0;
        for (ClassScore score : scores) {
            for (float confidence : score.confidences()) {
                keys[index] = Ranking.key(confidence, index);
                index++;
            }
        }
        Arrays.sort(keys);
        return Arrays.stream(keys).mapToInt(key -> hits[(int) key]).toArray();
    }

    /** The mean, over recalls 0, 0.01, … 1, of the best precision at that recall or beyond. */
    private static double averagePrecision(int[] hits, int threshold, int objects) {
        double[] precisionAtHit = new double[objects];
        int found = 0;
        for (int rank = 0; rank < hits.length; rank++) {
            if ((hits[rank] & (1 << threshold)) != 0) {
                precisionAtHit[found] = (found + 1.0) / (rank + 1);
                found++;
            }
        }
        double sum = 0;
        double best = 0;
        for (int recall = RECALLS - 1; recall >= 0; recall--) {
            for (; found > 0 && (double) found / objects >= recall * 0.01; found--) {
                best = Math.max(best, precisionAtHit[found - 1]);
            }
            sum += best;
        }
        return sum / RECALLS;
    }

    private static double mean(List<double[]> precisions, int fromThreshold, int toThreshold) {
        return precisions.stream()
                .flatMapToDouble(byThreshold -> Arrays.stream(byThreshold, fromThreshold, toThreshold))
                .average()
                .orElse(0);
    }
}
