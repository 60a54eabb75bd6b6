package io.bifocal.data.saliency;

import io.bifocal.data.image.Mask;
import java.util.Arrays;

/** How often each 8-bit level was predicted on the object and on the background. Most metrics need nothing more. */
record Histogram(int[] object, int[] background) {
    static final int LEVELS = 256;

    static Histogram empty() {
        return new Histogram(new int[LEVELS], new int[LEVELS]);
    }

    /** Over columns x1 up to x2 and rows y1 up to y2. */
    static Histogram of(Mask prediction, Mask truth, int x1, int y1, int x2, int y2) {
        byte[] levels = prediction.values();
        int[] counts = new int[2 * LEVELS];
        for (int y = y1; y < y2; y++) {
            for (int i = y * truth.width() + x1, end = i + x2 - x1; i < end; i++) {
                counts[(levels[i] & 255) + (truth.isObject(i) ? 0 : LEVELS)]++;
            }
        }
        return new Histogram(Arrays.copyOf(counts, LEVELS), Arrays.copyOfRange(counts, LEVELS, 2 * LEVELS));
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
