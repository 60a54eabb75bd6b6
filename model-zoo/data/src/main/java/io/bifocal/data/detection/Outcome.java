package io.bifocal.data.detection;

/**
 * What became of a detection at each of the IoU thresholds 0.50, 0.55, … 0.95, as the bits of an int. Bit t says that
 * it is not scored at threshold t, and bit 10 + t that it found an object. With neither it is a false alarm.
 */
final class Outcome {
    static final int THRESHOLDS = 10;
    static final int FALSE_ALARM = 0;
    static final int NOT_SCORED = (1 << THRESHOLDS) - 1;

    private Outcome() {}

    /** Spelt as COCO's evaluator computes it, so that an overlap right on a threshold falls on the same side. */
    static double leastOverlap(int threshold) {
        return 0.5 + threshold * ((0.95 - 0.5) / (THRESHOLDS - 1));
    }

    static int hit(int threshold) {
        return 1 << (THRESHOLDS + threshold);
    }

    static int excused(int threshold) {
        return 1 << threshold;
    }

    static boolean isHit(int outcome, int threshold) {
        return (outcome & hit(threshold)) != 0;
    }

    static boolean isScored(int outcome, int threshold) {
        return (outcome & excused(threshold)) == 0;
    }

    /** At how many thresholds it found an object. */
    static int hits(int outcome) {
        return Integer.bitCount(outcome >> THRESHOLDS);
    }
}
