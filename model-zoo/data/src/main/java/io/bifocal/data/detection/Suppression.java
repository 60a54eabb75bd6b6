package io.bifocal.data.detection;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Non-maximum suppression within each class. */
final class Suppression {
    static final int MAX_DETECTIONS = 300;

    private static final float MIN_CONFIDENCE = 0.001f;
    private static final int MAX_CANDIDATES = 30_000;
    private static final double MAX_OVERLAP = 0.7;

    private Suppression() {}

    /**
     * The survivors, most confident first. A candidate meets only the survivors so far, and the walk ends when there
     * are enough, so the thousands of candidates of an untrained model cost little more than their sorting.
     *
     * @param boxes anchors × 4
     * @param scores anchors × classes
     */
    static List<Detection> apply(float[] boxes, float[] scores, int classes) {
        long[] candidates = ranked(scores);
        List<Detection> kept = new ArrayList<>();
        for (int rank = 0; rank < Math.min(candidates.length, MAX_CANDIDATES) && kept.size() < MAX_DETECTIONS; rank++) {
            int index = (int) candidates[rank];
            int at = index / classes * 4;
            var box = new Box(index % classes, boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3]);
            if (!overlapsAny(box, kept)) {
                kept.add(new Detection(box, scores[index]));
            }
        }
        return kept;
    }

    private static long[] ranked(float[] scores) {
        long[] keys = new long[scores.length];
        int count = 0;
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] > MIN_CONFIDENCE) {
                keys[count++] = Ranking.key(scores[i], i);
            }
        }
        Arrays.sort(keys, 0, count);
        return Arrays.copyOf(keys, count);
    }

    private static boolean overlapsAny(Box box, List<Detection> kept) {
        for (Detection other : kept) {
            if (other.box().classId() == box.classId() && other.box().iou(box) > MAX_OVERLAP) {
                return true;
            }
        }
        return false;
    }
}
