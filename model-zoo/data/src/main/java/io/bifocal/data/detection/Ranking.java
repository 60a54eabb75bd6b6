package io.bifocal.data.detection;

/** Sorts by confidence without boxing. */
final class Ranking {
    private Ranking() {}

    /** Keys ascend as a confidence (not negative) falls, and then as the index rises. A key's low half is the index. */
    static long key(float confidence, int index) {
        return (long) ~Float.floatToIntBits(confidence) << 32 | index;
    }

    /** The indices, most confident first; equal ones keep their order. Doubles leave no room for such a key. */
    static int[] of(double[] confidences) {
        int count = confidences.length;
        int[] order = new int[count];
        for (int i = 0; i < count; i++) {
            order[i] = i;
        }
        int[] spare = new int[count];
        for (int run = 1; run < count; run *= 2) {
            for (int from = 0; from < count; from += 2 * run) {
                merge(confidences, order, spare, from, Math.min(from + run, count), Math.min(from + 2 * run, count));
            }
            int[] merged = spare;
            spare = order;
            order = merged;
        }
        return order;
    }

    private static void merge(double[] confidences, int[] runs, int[] merged, int from, int middle, int to) {
        int left = from;
        int right = middle;
        for (int at = from; at < to; at++) {
            boolean takeLeft = right == to || (left < middle && confidences[runs[left]] >= confidences[runs[right]]);
            merged[at] = takeLeft ? runs[left++] : runs[right++];
        }
    }
}
