package io.bifocal.data.augment;

/**
 * Bilinear sampling from a source straight into its part of the square, in fixed point. Turns and flips only change
 * where a result is written, so the source is always read along its rows.
 */
final class Warp {
    private static final int BITS = 6;
    private static final int ONE = 1 << BITS;

    /** Red, green and blue ride in one long. A lane holds 8 bits of value times 2 × BITS of weight. */
    private static final int LANE = 21;

    private static final long HALF = (1L | 1L << LANE | 1L << (2 * LANE)) * (ONE * ONE / 2);

    private final int width;
    private final Axis columns;
    private final Axis rows;
    private final int origin;
    private final int stepX;
    private final int stepY;

    Warp(int width, int height, Span across, Span down, Orientation orientation) {
        this.width = width;
        columns = Axis.of(across, width);
        rows = Axis.of(down, height);
        origin = orientation.index(across.from(), down.from());
        stepX = orientation.index(1, 0) - orientation.index(0, 0);
        stepY = orientation.index(0, 1) - orientation.index(0, 0);
    }

    /** Draws both sensors into the squares that begin at byte {@code start} of their batches. */
    void pair(byte[] rgb, byte[] aux, byte[] rgbBatch, byte[] auxBatch, int start) {
        if (columns.size() == 0) {
            return;
        }
        long[] line = new long[width];
        for (int y = 0; y < rows.size(); y++) {
            int out = start + 3 * (origin + y * stepY);
            blendRows(rgb, y, line);
            blendColumns(line, rgbBatch, out);
            blendRows(aux, y, line);
            blendColumns(line, auxBatch, out);
        }
    }

    void plane(byte[] source, byte[] square) {
        for (int y = 0; y < rows.size(); y++) {
            int upper = rows.near[y] * width;
            int lower = rows.far[y] * width;
            for (int x = 0; x < columns.size(); x++) {
                int near = columns.near[x];
                int far = columns.far[x];
                long left = blend(source[upper + near] & 255, source[lower + near] & 255, rows.weight[y]);
                long right = blend(source[upper + far] & 255, source[lower + far] & 255, rows.weight[y]);
                long sum = blend(left, right, columns.weight[x]) + HALF;
                square[origin + y * stepY + x * stepX] = (byte) (sum >> (2 * BITS));
            }
        }
    }

    private void blendRows(byte[] source, int y, long[] line) {
        int upper = 3 * rows.near[y] * width;
        int lower = 3 * rows.far[y] * width;
        int weight = rows.weight[y];
        int last = columns.far[columns.size() - 1];
        for (int x = columns.near[0]; x <= last; x++) {
            line[x] = blend(lanes(source, upper + 3 * x), lanes(source, lower + 3 * x), weight);
        }
    }

    private void blendColumns(long[] line, byte[] target, int start) {
        int[] near = columns.near;
        int[] far = columns.far;
        int[] weight = columns.weight;
        int step = 3 * stepX;
        for (int x = 0, out = start; x < near.length; x++, out += step) {
            long sum = (blend(line[near[x]], line[far[x]], weight[x]) + HALF) >> (2 * BITS);
            target[out] = (byte) sum;
            target[out + 1] = (byte) (sum >> LANE);
            target[out + 2] = (byte) (sum >> (2 * LANE));
        }
    }

    private static long lanes(byte[] pixels, int i) {
        return (pixels[i] & 255L) | (pixels[i + 1] & 255L) << LANE | (pixels[i + 2] & 255L) << (2 * LANE);
    }

    private static long blend(long near, long far, int weight) {
        return (near << BITS) + (far - near) * weight;
    }

    /** For each pixel that shows, the source pixels on either side of its centre, and the weight of the far one. */
    private record Axis(int[] near, int[] far, int[] weight) {
        static Axis of(Span span, int length) {
            int size = span.to() - span.from();
            var axis = new Axis(new int[size], new int[size], new int[size]);
            for (int i = 0; i < size; i++) {
                double centre = (span.from() + i + 0.5 - span.start()) * length / span.length() - 0.5;
                int position = Math.clamp(Math.round(centre * ONE), 0, (length - 1) * ONE);
                axis.near[i] = position >> BITS;
                axis.far[i] = Math.min(axis.near[i] + 1, length - 1);
                axis.weight[i] = position & (ONE - 1);
            }
            return axis;
        }

        int size() {
            return near.length;
        }
    }
}
