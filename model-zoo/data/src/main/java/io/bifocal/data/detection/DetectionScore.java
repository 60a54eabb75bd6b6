package io.bifocal.data.detection;

import io.bifocal.data.ImageScore;
import java.util.List;
import java.util.stream.Stream;

/** One image's detections, matched to its objects as COCO does it. Classes with neither are left out. */
public record DetectionScore(List<ClassScore> classes) implements ImageScore {
    /** IoU thresholds are 0.50, 0.55, … 0.95. */
    static final int THRESHOLDS = 10;

    private static final int MAX_PER_CLASS = 100;

    /**
     * @param confidences of the class's detections, falling
     * @param hits for each of them, bit t is set if it found an object at IoU threshold t
     */
    public record ClassScore(int id, int objects, float[] confidences, int[] hits) {}

    /** Matches detections, most confident first, to objects in the same unit. */
    static DetectionScore of(List<Detection> detections, List<Box> objects) {
        return new DetectionScore(Stream.concat(detections.stream().map(Detection::box), objects.stream())
                .mapToInt(Box::classId)
                .distinct()
                .sorted()
                .mapToObj(id -> match(
                        id,
                        detections.stream()
                                .filter(detection -> detection.box().classId() == id)
                                .limit(MAX_PER_CLASS)
                                .toList(),
                        objects.stream().filter(box -> box.classId() == id).toList()))
                .toList());
    }

    private static ClassScore match(int id, List<Detection> detections, List<Box> objects) {
        float[] confidences = new float[detections.size()];
        int[] hits = new int[detections.size()];
        int[] taken = new int[objects.size()];
        double[] overlaps = new double[objects.size()];
        for (int d = 0; d < hits.length; d++) {
            confidences[d] = detections.get(d).confidence();
            for (int o = 0; o < overlaps.length; o++) {
                overlaps[o] = detections.get(d).box().iou(objects.get(o));
            }
            for (int t = 0; t < THRESHOLDS; t++) {
                int best = bestFree(overlaps, taken, t);
                if (best >= 0) {
                    taken[best] |= 1 << t;
                    hits[d] |= 1 << t;
                }
            }
        }
        return new ClassScore(id, objects.size(), confidences, hits);
    }

    private static int bestFree(double[] overlaps, int[] taken, int threshold) {
        // Spelt as COCO's evaluator computes it, so that an overlap right on a threshold falls on the same side.
        double least = 0.5 + threshold * ((0.95 - 0.5) / (THRESHOLDS - 1));
        int best = -1;
        for (int o = 0; o < overlaps.length; o++) {
            if (overlaps[o] >= least && (taken[o] & (1 << threshold)) == 0) {
                least = overlaps[o];
                best = o;
            }
        }
        return best;
    }
}
