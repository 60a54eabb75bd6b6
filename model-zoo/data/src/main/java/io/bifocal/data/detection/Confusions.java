package io.bifocal.data.detection;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The confusion matrix: what the objects were taken for, by the detections that a user would be shown. */
final class Confusions {
    static final double MIN_CONFIDENCE = 0.25;

    private static final double MIN_OVERLAP = 0.5;
    private static final int NONE = -1;

    /** A null {@code truth} counts false alarms, and a null {@code predicted} missed objects. */
    record Cell(@Nullable String truth, @Nullable String predicted, int count) {}

    private Confusions() {}

    /** Pairs of a true and a predicted class. Detections of the right class choose first, and then the others. */
    static int[] of(Detection[] ranked, Target[] targets) {
        int shown = 0;
        while (shown < Math.min(ranked.length, Suppression.MAX_DETECTIONS)
                && ranked[shown].confidence() >= MIN_CONFIDENCE) {
            shown++;
        }
        boolean[] taken = new boolean[targets.length];
        int[] truths = new int[shown];
        for (int rank = 0; rank < shown; rank++) {
            truths[rank] = take(ranked[rank], targets, taken, true);
        }
        int[] pairs = new int[2 * (shown + targets.length)];
        int at = 0;
        for (int rank = 0; rank < shown; rank++) {
            if (truths[rank] != NONE || !isExcused(ranked[rank], targets)) {
                pairs[at++] = truths[rank] != NONE ? truths[rank] : take(ranked[rank], targets, taken, false);
                pairs[at++] = ranked[rank].box().classId();
            }
        }
        for (int target = 0; target < targets.length; target++) {
            if (!taken[target] && targets[target].box().counts()) {
                pairs[at++] = targets[target].box().classId();
                pairs[at++] = NONE;
            }
        }
        return Arrays.copyOf(pairs, at);
    }

    /** The cells that are not zero. */
    static List<Cell> cells(List<DetectionScore> images, IntFunction<String> names) {
        Map<Integer, Map<Integer, int[]>> rows = new TreeMap<>();
        for (DetectionScore image : images) {
            int[] pairs = image.confusions();
            for (int at = 0; at < pairs.length; at += 2) {
                rows.computeIfAbsent(pairs[at], _ -> new TreeMap<>())
                        .computeIfAbsent(pairs[at + 1], _ -> new int[1])[0]++;
            }
        }
        List<Cell> cells = new ArrayList<>();
        rows.forEach((truth, row) -> row.forEach((predicted, count) -> cells.add(new Cell(
                truth == NONE ? null : names.apply(truth),
                predicted == NONE ? null : names.apply(predicted),
                count[0]))));
        return cells;
    }

    /** Takes the free object that the detection overlaps most, and returns its class. */
    private static int take(Detection detection, Target[] targets, boolean[] taken, boolean ownClass) {
        double least = MIN_OVERLAP;
        int best = NONE;
        for (int i = 0; i < targets.length; i++) {
            Box box = targets[i].box();
            if (!taken[i] && box.counts() && (box.classId() == detection.box().classId()) == ownClass) {
                double overlap = detection.overlap(targets[i]);
                if (overlap >= least) {
                    least = overlap;
                    best = i;
                }
            }
        }
        if (best == NONE) {
            return NONE;
        }
        taken[best] = true;
        return targets[best].box().classId();
    }

    private static boolean isExcused(Detection detection, Target[] targets) {
        for (Target target : targets) {
            if (!target.box().counts()
                    && target.box().classId() == detection.box().classId()
                    && detection.overlap(target) >= MIN_OVERLAP) {
                return true;
            }
        }
        return false;
    }
}
