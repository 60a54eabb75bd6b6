package io.bifocal.data.detection;

/** Sorts by confidence without boxing. */
final class Ranking {
    private Ranking() {}

    /** Keys ascend as a confidence (not negative) falls, and then as the index rises. A key's low half is the index. */
    static long key(float confidence, int index) {
        return (long) ~Float.floatToIntBits(confidence) << 32 | index;
    }
}
