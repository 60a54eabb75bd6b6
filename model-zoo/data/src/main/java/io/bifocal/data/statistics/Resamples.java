package io.bifocal.data.statistics;

import java.util.SplittableRandom;

/**
 * A thousand draws, with replacement, of as many images as there are. They depend on that number alone, so intervals
 * repeat exactly, and two models that were scored on the same images meet the same draws.
 */
public final class Resamples {
    public static final int COUNT = 1000;

    private static final long SEED = 1;

    private final byte[][] times;

    public Resamples(int images) {
        times = new byte[images][COUNT];
        var random = new SplittableRandom(SEED);
        for (int resample = 0; resample < COUNT; resample++) {
            for (int draw = 0; draw < images; draw++) {
                times[random.nextInt(images)][resample]++;
            }
        }
    }

    /** How often each resample holds this image. */
    public byte[] timesOf(int image) {
        return times[image];
    }

    /** Each resample's mean of a value that every image has. */
    public double[] means(double[] values) {
        double[] means = new double[COUNT];
        for (int image = 0; image < times.length; image++) {
            double share = values[image] / times.length;
            for (int resample = 0; resample < COUNT; resample++) {
                means[resample] += share * times[image][resample];
            }
        }
        return means;
    }
}
