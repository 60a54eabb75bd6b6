package io.bifocal.data.detection;

import static io.bifocal.data.detection.Outcome.THRESHOLDS;

import java.util.Arrays;
import java.util.List;

/** Matches one image's detections to its targets under every protocol, the most confident first. */
final class Matching {
    private static final int COCO_MAX_PER_CLASS = 100;
    private static final Protocol[] COCO = {Protocol.ALL, Protocol.SMALL, Protocol.MEDIUM, Protocol.LARGE};
    private static final int NONE = -1;

    private final Target[] targets;

    /** For each protocol and target, bit t is set once it has been used up at threshold t. */
    private final int[][] taken;

    // The targets of the present detection's class that it overlaps enough for the lowest threshold.
    private final int[] near;
    private final double[] overlaps;
    private int nearCount;

    private Matching(Target[] targets) {
        this.targets = targets;
        taken = new int[Protocol.COUNT][targets.length];
        near = new int[targets.length];
        overlaps = new double[targets.length];
    }

    /** Detections may come in any order; of equally confident ones the earlier goes first. */
    static DetectionScore score(List<Detection> detections, List<Target> targets) {
        double[] given = new double[detections.size()];
        int classCount = 0;
        for (int i = 0; i < given.length; i++) {
            given[i] = detections.get(i).confidence();
            classCount = Math.max(classCount, detections.get(i).box().classId() + 1);
        }
        int[] order = Ranking.of(given);
        Detection[] ranked = new Detection[order.length];
        for (int rank = 0; rank < order.length; rank++) {
            ranked[rank] = detections.get(order[rank]);
        }
        return new Matching(targets.toArray(new Target[0])).match(ranked, classCount);
    }

    private DetectionScore match(Detection[] ranked, int classCount) {
        int[] classes = new int[ranked.length];
        double[] confidences = new double[ranked.length];
        int[][] outcomes = new int[Protocol.COUNT][ranked.length];
        int[] seen = new int[classCount];
        for (int rank = 0; rank < ranked.length; rank++) {
            Detection detection = ranked[rank];
            classes[rank] = detection.box().classId();
            confidences[rank] = detection.confidence();
            boolean inCoco = seen[classes[rank]]++ < COCO_MAX_PER_CLASS;
            boolean inUltralytics = rank < Suppression.MAX_DETECTIONS;
            if (inCoco || inUltralytics) {
                findNear(detection);
            }
            for (Protocol protocol : COCO) {
                outcomes[protocol.index()][rank] = inCoco ? coco(protocol, detection) : Outcome.NOT_SCORED;
            }
            outcomes[Protocol.ULTRALYTICS.index()][rank] = inUltralytics ? ultralytics() : Outcome.NOT_SCORED;
        }
        return new DetectionScore(classes, confidences, outcomes, objects(), Confusions.of(ranked, targets));
    }

    private void findNear(Detection detection) {
        nearCount = 0;
        for (int target = 0; target < targets.length; target++) {
            if (targets[target].box().classId() == detection.box().classId()) {
                near[nearCount] = target;
                overlaps[nearCount] = detection.overlap(targets[target]);
                nearCount += overlaps[nearCount] >= Outcome.leastOverlap(0) ? 1 : 0;
            }
        }
    }

    /** A detection takes the best object that is still free. Failing that, what need not be found may excuse it. */
    private int coco(Protocol protocol, Detection detection) {
        int unmatched = protocol.covers(detection.area()) ? Outcome.FALSE_ALARM : Outcome.NOT_SCORED;
        if (nearCount == 0) {
            return unmatched;
        }
        int outcome = 0;
        for (int threshold = 0; threshold < THRESHOLDS; threshold++) {
            if (take(protocol, threshold, true)) {
                outcome |= Outcome.hit(threshold);
            } else if (take(protocol, threshold, false) || unmatched == Outcome.NOT_SCORED) {
                outcome |= Outcome.excused(threshold);
            }
        }
        return outcome;
    }

    /** A detection claims only the object that it overlaps most, and fails if that is gone. */
    private int ultralytics() {
        if (nearCount == 0) {
            return Outcome.FALSE_ALARM;
        }
        int best = NONE;
        for (int i = 0; i < nearCount; i++) {
            if (targets[near[i]].box().counts() && (best == NONE || overlaps[i] >= overlaps[best])) {
                best = i;
            }
        }
        int[] used = taken[Protocol.ULTRALYTICS.index()];
        int outcome = 0;
        for (int threshold = 0; threshold < THRESHOLDS; threshold++) {
            if (best != NONE
                    && overlaps[best] >= Outcome.leastOverlap(threshold)
                    && (used[near[best]] & (1 << threshold)) == 0) {
                used[near[best]] |= 1 << threshold;
                outcome |= Outcome.hit(threshold);
            } else if (take(Protocol.ULTRALYTICS, threshold, false)) {
                outcome |= Outcome.excused(threshold);
            }
        }
        return outcome;
    }

    /** Uses up the best free target among those that count, or that do not. A crowd is never used up. */
    private boolean take(Protocol protocol, int threshold, boolean counting) {
        int[] used = taken[protocol.index()];
        double least = Outcome.leastOverlap(threshold);
        int best = NONE;
        for (int i = 0; i < nearCount; i++) {
            if (overlaps[i] >= least
                    && (used[near[i]] & (1 << threshold)) == 0
                    && protocol.counts(targets[near[i]]) == counting) {
                least = overlaps[i];
                best = near[i];
            }
        }
        if (best != NONE && !targets[best].isCrowd()) {
            used[best] |= 1 << threshold;
        }
        return best != NONE;
    }

    private int[][] objects() {
        int[][] objects = new int[Protocol.COUNT][];
        int[] classes = new int[targets.length];
        for (Protocol protocol : Protocol.values()) {
            int count = 0;
            for (Target target : targets) {
                if (protocol.counts(target)) {
                    classes[count++] = target.box().classId();
                }
            }
            objects[protocol.index()] = Arrays.copyOf(classes, count);
        }
        return objects;
    }
}
