package io.bifocal.runtime.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import io.bifocal.runtime.kernel.Buffer;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One task's share of a map, in bytes from its start. The shares do not depend on the number of threads. */
record Stretch(long start, long end) {
    private static final long FLOATS = 1 << 15;
    private static final int MOST = 64;

    /** Cuts between rows of {@code width} floats. */
    static List<Stretch> of(Buffer map, int width) {
        long rows = map.size() / width;
        long count = Math.min(rows, Math.clamp(map.size() / FLOATS, 1, MOST));
        long bytes = (long) width * Float.BYTES;
        return LongStream.range(0, count)
                .mapToObj(i -> new Stretch(rows * i / count * bytes, rows * (i + 1) / count * bytes))
                .toList();
    }

    /** Adds up tasks' sums by channel, in a fixed order. An array may hold several rows. */
    static double[] total(Stream<float[]> sums, int channels) {
        var total = new double[channels];
        sums.forEachOrdered(sum -> {
            for (int row = 0; row < sum.length; row += channels) {
                for (int channel = 0; channel < channels; channel++) {
                    total[channel] += sum[row + channel];
                }
            }
        });
        return total;
    }

    static void write(double[] values, Buffer to) {
        for (int i = 0; i < values.length; i++) {
            to.memory().setAtIndex(JAVA_FLOAT, i, (float) values[i]);
        }
    }
}
