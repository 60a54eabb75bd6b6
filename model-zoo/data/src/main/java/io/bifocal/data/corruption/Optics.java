package io.bifocal.data.corruption;

import io.bifocal.data.image.Image;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Corruptions of the lens and its mount. Lengths are shares of the long side, and the edges repeat outwards. */
final class Optics {
    private static final double BLUR = 0.002;
    private static final double SHIFT = 0.01;
    private static final double TURN = Math.toRadians(0.4);

    private Optics() {}

    static Image blur(Image image, int severity) {
        float[] weights = gaussian(BLUR * severity * Math.max(image.width(), image.height()));
        int radius = weights.length / 2;
        int stride = 3 * image.width();
        byte[] source = image.pixels();
        byte[] pixels = new byte[source.length];
        float[] padded = new float[stride + 6 * radius];
        float[] row = new float[stride];
        for (int y = 0; y < image.height(); y++) {
            Arrays.fill(row, 0);
            for (int tap = 0; tap < weights.length; tap++) {
                int start = Math.clamp(y + tap - radius, 0, image.height() - 1) * stride;
                for (int i = 0; i < stride; i++) {
                    row[i] += weights[tap] * (source[start + i] & 255);
                }
            }
            for (int i = 0; i < padded.length; i++) {
                padded[i] = row[3 * Math.clamp(i / 3 - radius, 0, image.width() - 1) + i % 3];
            }
            Arrays.fill(row, 0);
            for (int tap = 0; tap < weights.length; tap++) {
                for (int i = 0; i < stride; i++) {
                    row[i] += weights[tap] * padded[3 * tap + i];
                }
            }
            for (int i = 0; i < stride; i++) {
                pixels[y * stride + i] = Signal.level(row[i]);
            }
        }
        return new Image(image.width(), image.height(), pixels);
    }

    /** A shift in a random direction, and a turn about the centre either way. */
    static Image misalign(Image image, int severity, RandomGenerator random) {
        int width = image.width();
        int height = image.height();
        double direction = random.nextDouble(2 * Math.PI);
        double shift = SHIFT * severity * Math.max(width, height);
        double turn = (random.nextBoolean() ? TURN : -TURN) * severity;
        double centreX = (width - 1) / 2.0 + shift * Math.cos(direction);
        double centreY = (height - 1) / 2.0 + shift * Math.sin(direction);
        double cos = Math.cos(turn);
        double sin = Math.sin(turn);
        byte[] pixels = new byte[image.pixels().length];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                double across = x - (width - 1) / 2.0;
                double down = y - (height - 1) / 2.0;
                sample(
                        image,
                        Math.clamp(centreX + cos * across - sin * down, 0, width - 1),
                        Math.clamp(centreY + sin * across + cos * down, 0, height - 1),
                        pixels,
                        3 * (y * width + x));
            }
        }
        return new Image(width, height, pixels);
    }

    private static void sample(Image image, double x, double y, byte[] target, int at) {
        byte[] source = image.pixels();
        int first = 3 * (image.width() * (int) y + (int) x);
        int right = x < image.width() - 1 ? 3 : 0;
        int below = y < image.height() - 1 ? 3 * image.width() : 0;
        for (int i = first; i < first + 3; i++) {
            double top = blend(source[i] & 255, source[i + right] & 255, x);
            double bottom = blend(source[i + below] & 255, source[i + below + right] & 255, x);
            target[at + i - first] = Signal.level(blend(top, bottom, y));
        }
    }

    private static double blend(double near, double far, double position) {
        return near + (far - near) * (position - (int) position);
    }

    private static float[] gaussian(double deviation) {
        int radius = (int) Math.ceil(3 * deviation);
        float[] weights = new float[2 * radius + 1];
        float sum = 0;
        for (int x = -radius; x <= radius; x++) {
            weights[x + radius] = (float) Math.exp(-x * x / (2 * deviation * deviation));
            sum += weights[x + radius];
        }
        for (int tap = 0; tap < weights.length; tap++) {
            weights[tap] /= sum;
        }
        return weights;
    }
}
