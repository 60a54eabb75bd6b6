package io.bifocal.data.saliency;

import io.bifocal.data.image.Mask;
import java.util.Arrays;

/**
 * A mask as the stretches of object in each row. Masks are a few large shapes, so working a stretch at a time spares
 * most tests of single pixels.
 */
final class Runs {
    final int width;
    final int height;

    private final int[][] edges;

    Runs(Mask mask) {
        width = mask.width();
        height = mask.height();
        edges = new int[height][];
        int[] found = new int[width + 3];
        for (int y = 0; y < height; y++) {
            edges[y] = Arrays.copyOf(found, findEdges(mask, y * width, found));
        }
    }

    /**
     * The columns at which row y changes, between 0 and the width: background lies from each even entry up to the next,
     * and object from each odd one. The first and the last stretch are background, and may be empty.
     */
    int[] edges(int y) {
        return edges[y];
    }

    /** Where the values that equal the one at {@code from} end. The comparison is vectorised. */
    private static int endOfEqual(byte[] values, int from, int to) {
        int same = Arrays.mismatch(values, from, to - 1, values, from + 1, to);
        return same < 0 ? to : from + same + 1;
    }

    private int findEdges(Mask mask, int start, int[] found) {
        int count = 1;
        for (int i = start; i < start + width; i = endOfEqual(mask.values(), i, start + width)) {
            if (mask.isObject(i) == (count % 2 == 1)) {
                found[count++] = i - start;
            }
        }
        if (count % 2 == 0) {
            found[count++] = width;
        }
        found[count++] = width;
        return count;
    }
}
