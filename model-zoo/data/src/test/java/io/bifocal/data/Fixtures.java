package io.bifocal.data;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bifocal.data.image.Image;
import io.bifocal.data.image.Mask;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.IntBinaryOperator;

public final class Fixtures {
    public static final Augmentation NONE = new Augmentation(0, false, 0, 0, 0, 0, 0, 0, 0);
    public static final Augmentation ALL = new Augmentation(0.5, true, 0.7, 1, 0.5, 0.1, 0.015, 0.7, 0.4);

    private Fixtures() {}

    /** Real data; the test is skipped where there is none. */
    public static Path shared(String path) {
        Path folder = Path.of(System.getProperty("bifocal.shared", "absent"), "data", path);
        assumeTrue(Files.isDirectory(folder), "no real data at " + folder);
        return folder;
    }

    /** {@code colour} gives 0xRRGGBB at x and y. */
    public static Image image(int width, int height, IntBinaryOperator colour) {
        byte[] pixels = new byte[width * height * 3];
        for (int i = 0; i < pixels.length; i++) {
            pixels[i] = (byte) (colour.applyAsInt(i / 3 % width, i / 3 / width) >> (16 - 8 * (i % 3)));
        }
        return new Image(width, height, pixels);
    }

    public static Image noise(int width, int height, long seed) {
        byte[] pixels = new byte[width * height * 3];
        new Random(seed).nextBytes(pixels);
        return new Image(width, height, pixels);
    }

    public static Mask mask(int width, int height, IntBinaryOperator level) {
        byte[] values = new byte[width * height];
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) level.applyAsInt(i % width, i / width);
        }
        return new Mask(width, height, values);
    }

    public static Samples samples(Sample... samples) {
        return new Samples() {
            @Override
            public int size() {
                return samples.length;
            }

            @Override
            public Sample get(int index) {
                return samples[index];
            }
        };
    }
}
