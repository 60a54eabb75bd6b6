package io.bifocal.data.saliency;

import io.bifocal.data.image.Mask;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** How often each 8-bit level was predicted on the object and on the background. Most metrics need nothing more. */
record Histogram(int[] object, int[] background) {
    static final int LEVELS = 256;

    private static final VarHandle EIGHT = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    static Histogram empty() {
        return new Histogram(new int[LEVELS], new int[LEVELS]);
    }

    /** Over columns x1 up to x2 and rows y1 up to y2. */
    static Histogram of(Mask prediction, Runs truth, int x1, int y1, int x2, int y2) {
        Histogram counts = empty();
        for (int y = y1; y < y2; y++) {
            int[] edges = truth.edges(y);
            for (int edge = 0; edge < edges.length - 1; edge++) {
                count(
                        prediction.values(),
                        y * truth.width + Math.max(edges[edge], x1),
                        y * truth.width + Math.min(edges[edge + 1], x2),
                        edge % 2 == 0 ? counts.background : counts.object);
            }
        }
        return counts;
    }

    /** Most of a map is flat, and there eight pixels count at once. */
    private static void count(byte[] levels, int from, int to, int[] counts) {
        int i = from;
        for (; i + Long.BYTES <= to; i += Long.BYTES) {
            long eight = (long) EIGHT.get(levels, i);
            if (eight == Long.rotateLeft(eight, Byte.SIZE)) {
                counts[(int) eight & 255] += Long.BYTES;
            } else {
                for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
                    counts[(int) (eight >> shift) & 255]++;
                }
            }
        }
        for (; i < to; i++) {
            counts[levels[i] & 255]++;
        }
    }

    Histogram plus(Histogram other) {
        Histogram sum = empty();
        Arrays.setAll(sum.object, level -> object[level] + other.object[level]);
        Arrays.setAll(sum.background, level -> background[level] + other.background[level]);
        return sum;
    }

    int[] both() {
        int[] both = new int[LEVELS];
        Arrays.setAll(both, level -> object[level] + background[level]);
        return both;
    }

    /** The saliency that each level stands for: stretched so that the image spans 0..1, unless it is constant. */
    double[] stretched() {
        int[] both = both();
        int min = 0;
        int max = LEVELS - 1;
        while (both[min] == 0) {
            min++;
        }
        while (both[max] == 0) {
            max--;
        }
        double[] saliency = new double[LEVELS];
        for (int level = min; level <= max; level++) {
            saliency[level] = min == max ? level / 255.0 : (level / 255.0 - min / 255.0) / (max / 255.0 - min / 255.0);
        }
        return saliency;
    }
}
