package io.bifocal.data.corruption;

import io.bifocal.data.image.Image;
import io.bifocal.data.image.ImageCodec;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Corruptions in which part of the picture never arrives. What is missing is black. */
final class Transmission {
    private static final int[] JPEG_QUALITY = {40, 25, 15, 10, 5};
    private static final double HOLES = 0.1;

    private Transmission() {}

    static Image jpeg(Image image, int severity) {
        return ImageCodec.colour(ImageCodec.jpeg(image, JPEG_QUALITY[severity - 1]));
    }

    /** Ragged patches over a tenth of the picture for each severity. */
    static Image holes(Image image, int severity, RandomGenerator random) {
        byte[] patches = Clouds.of(image.width(), image.height(), 14, random);
        int[] counts = new int[256];
        for (byte value : patches) {
            counts[value & 255]++;
        }
        int level = 0;
        for (int covered = 0; covered < HOLES * severity * patches.length; level++) {
            covered += counts[level];
        }
        byte[] pixels = image.pixels().clone();
        for (int pixel = 0; pixel < patches.length; pixel++) {
            if ((patches[pixel] & 255) < level) {
                Arrays.fill(pixels, 3 * pixel, 3 * pixel + 3, (byte) 0);
            }
        }
        return new Image(image.width(), image.height(), pixels);
    }

    /** The frame ends early, by a fifth of its rows for each severity. At the last the sensor gives nothing. */
    static Image cutShort(Image image, int severity) {
        int rows = image.height() * (Corruption.MAX_SEVERITY - severity) / Corruption.MAX_SEVERITY;
        byte[] pixels = image.pixels().clone();
        Arrays.fill(pixels, 3 * rows * image.width(), pixels.length, (byte) 0);
        return new Image(image.width(), image.height(), pixels);
    }
}
