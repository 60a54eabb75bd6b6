package io.bifocal.data.image;

import java.util.Arrays;

/**
 * Resizing in fixed point. An axis that shrinks is averaged by area, so nothing aliases; one that grows is bilinear.
 */
final class Resize {
    private static final int BITS = 11;
    private static final int ONE = 1 << BITS;

    private Resize() {}

    static byte[] apply(byte[] source, int channels, int width, int height, int newWidth, int newHeight) {
        if (width == newWidth && height == newHeight) {
            return source;
        }
        Taps[] columns = taps(width, newWidth);
        Taps[] rows = taps(height, newHeight);
        byte[] target = new byte[newWidth * newHeight * channels];
        int[] line = new int[width * channels];
        for (int y = 0; y < newHeight; y++) {
            blendRows(source, rows[y], line);
            if (channels == 1) {
                blendValues(line, columns, target, y * newWidth);
            } else {
                blendPixels(line, columns, target, y * newWidth * 3);
            }
        }
        return target;
    }

    static byte[] crop(byte[] source, int channels, int width, int height, int border) {
        if (border == 0) {
            return source;
        }
        int row = (width - 2 * border) * channels;
        byte[] target = new byte[row * (height - 2 * border)];
        for (int y = border; y < height - border; y++) {
            System.arraycopy(source, (y * width + border) * channels, target, (y - border) * row, row);
        }
        return target;
    }

    private static void blendRows(byte[] source, Taps rows, int[] line) {
        Arrays.fill(line, 0);
        for (int tap = 0; tap < rows.weights.length; tap++) {
            int start = (rows.first + tap) * line.length;
            int weight = rows.weights[tap];
            for (int i = 0; i < line.length; i++) {
                line[i] += weight * (source[start + i] & 255);
            }
        }
    }

    private static void blendValues(int[] line, Taps[] columns, byte[] target, int start) {
        int out = start;
        for (Taps column : columns) {
            int sum = 0;
            int in = column.first;
            for (int weight : column.weights) {
                sum += weight * line[in++];
            }
            target[out++] = round(sum);
        }
    }

    /** A pixel has few taps, so setting up their loop costs more than running it: all three channels share one. */
    private static void blendPixels(int[] line, Taps[] columns, byte[] target, int start) {
        int out = start;
        for (Taps column : columns) {
            int red = 0;
            int green = 0;
            int blue = 0;
            int in = 3 * column.first;
            for (int weight : column.weights) {
                red += weight * line[in++];
                green += weight * line[in++];
                blue += weight * line[in++];
            }
            target[out++] = round(red);
            target[out++] = round(green);
            target[out++] = round(blue);
        }
    }

    private static byte round(int sum) {
        return (byte) ((sum + ONE * ONE / 2) >> (2 * BITS));
    }

    /** The weights, which sum to ONE, of the source pixels from {@code first} on. */
    private record Taps(int first, int[] weights) {}

    /** Each new pixel is the mean over a window. A window one source pixel wide is the same as bilinear. */
    private static Taps[] taps(int length, int newLength) {
        double step = (double) length / newLength;
        double window = Math.max(step, 1);
        Taps[] taps = new Taps[newLength];
        for (int i = 0; i < newLength; i++) {
            double from = Math.clamp((i + 0.5) * step - window / 2, 0, length - window);
            int first = (int) from;
            int[] weights = new int[Math.min((int) Math.ceil(from + window), length) - first];
            int given = 0;
            for (int tap = 0; tap < weights.length; tap++) {
                int covered = (int) Math.round(Math.min((first + tap + 1 - from) / window, 1) * ONE);
                weights[tap] = covered - given;
                given = covered;
            }
            taps[i] = new Taps(first, weights);
        }
        return taps;
    }
}
