package io.bifocal.data.corruption;

import io.bifocal.data.image.Image;
import java.util.random.RandomGenerator;

/** Corruptions that weaken or disturb what each pixel measures. */
final class Signal {
    /** The electrons that make a pixel white, and the deviation that reading them out adds. */
    private static final double FULL_WELL = 4000;

    private static final double READ_NOISE = 2;
    private static final double FOG_LEVEL = 215;
    private static final double[] FOG_DENSITY = {0.25, 0.5, 0.85, 1.3, 1.9};
    private static final double[] NOISE = {8, 16, 26, 38, 54};
    private static final double[] CONTRAST = {0.6, 0.4, 0.25, 0.12, 0.05};
    private static final double THERMAL_NOISE = 2;

    private Signal() {}

    /** 1.5 stops less light for each severity, with the shot noise that follows. Levels are light's square root. */
    static Image lowLight(Image image, int severity, RandomGenerator random) {
        double exposure = Math.pow(2, -1.5 * severity);
        byte[] pixels = image.pixels().clone();
        for (int i = 0; i < pixels.length; i++) {
            double brightness = (pixels[i] & 255) / 255.0;
            double electrons = brightness * brightness * exposure * FULL_WELL;
            electrons += random.nextGaussian() * Math.sqrt(electrons + READ_NOISE * READ_NOISE);
            pixels[i] = level(255 * Math.sqrt(Math.max(electrons, 0) / FULL_WELL));
        }
        return new Image(image.width(), image.height(), pixels);
    }

    /** Koschmieder's law, in uneven banks. The top of the picture is taken to be the farthest. */
    static Image fog(Image image, int severity, RandomGenerator random) {
        byte[] banks = Clouds.of(image.width(), image.height(), 3, random);
        byte[] pixels = image.pixels().clone();
        for (int pixel = 0; pixel < banks.length; pixel++) {
            double distance = 1.25 - 0.5 * pixel / banks.length;
            double passed = Math.exp(-FOG_DENSITY[severity - 1] * distance * (0.4 + (banks[pixel] & 255) / 212.0));
            for (int i = 3 * pixel; i < 3 * pixel + 3; i++) {
                pixels[i] = level(FOG_LEVEL + ((pixels[i] & 255) - FOG_LEVEL) * passed);
            }
        }
        return new Image(image.width(), image.height(), pixels);
    }

    static Image noise(Image image, boolean colour, int severity, RandomGenerator random) {
        return noisy(image, 1, 0, NOISE[severity - 1], colour, random);
    }

    /** Everything nears one temperature, as at dawn or in rain, while the sensor's own noise stays. */
    static Image fade(Image image, int severity, RandomGenerator random) {
        double sum = 0;
        for (byte value : image.pixels()) {
            sum += value & 255;
        }
        double kept = CONTRAST[severity - 1];
        return noisy(image, kept, (1 - kept) * sum / image.pixels().length, THERMAL_NOISE, false, random);
    }

    static byte level(double value) {
        return (byte) Math.clamp((int) (value + 0.5), 0, 255);
    }

    /** A sensor with one channel has the same noise in all three. */
    private static Image noisy(
            Image image, double gain, double offset, double deviation, boolean colour, RandomGenerator random) {
        byte[] pixels = image.pixels().clone();
        double noise = 0;
        for (int i = 0; i < pixels.length; i++) {
            noise = colour || i % 3 == 0 ? deviation * random.nextGaussian() : noise;
            pixels[i] = level(gain * (pixels[i] & 255) + offset + noise);
        }
        return new Image(image.width(), image.height(), pixels);
    }
}
