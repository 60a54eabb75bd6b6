package io.bifocal.data.corruption;

import io.bifocal.data.image.Image;

/** Adds 0.1 × severity to HSV value. Hue and saturation stay, so a pixel's channels all grow by one factor. */
final class Overexposure {
    private Overexposure() {}

    static Image apply(Image image, int severity) {
        byte[] table = table(severity);
        byte[] source = image.pixels();
        byte[] pixels = new byte[source.length];
        for (int i = 0; i < pixels.length; i += 3) {
            int r = source[i] & 255;
            int g = source[i + 1] & 255;
            int b = source[i + 2] & 255;
            int row = 256 * Math.max(r, Math.max(g, b));
            pixels[i] = table[row + r];
            pixels[i + 1] = table[row + g];
            pixels[i + 2] = table[row + b];
        }
        return new Image(image.width(), image.height(), pixels);
    }

    /** The new channel by old value and old channel, truncated as imagecorruptions does. Black turns grey. */
    private static byte[] table(int severity) {
        byte[] table = new byte[256 * 256];
        for (int value = 0; value < 256; value++) {
            double raised = Math.min(value + 25.5 * severity, 255);
            for (int channel = 0; channel <= value; channel++) {
                table[256 * value + channel] = (byte) (value == 0 ? raised : raised * channel / value);
            }
        }
        return table;
    }
}
