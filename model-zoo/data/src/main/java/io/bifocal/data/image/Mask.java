package io.bifocal.data.image;

import io.bifocal.data.Label;

/** One 8-bit value a pixel, row by row: 0 is background and 255 is object. */
public record Mask(int width, int height, byte[] values) implements Label {
    /** The highest value that metrics count as background. */
    public static final int BACKGROUND = 128;

    public boolean isObject(int pixel) {
        return (values[pixel] & 255) > BACKGROUND;
    }

    /** Without this many pixels on each side. */
    public Mask inside(int border) {
        return new Mask(width - 2 * border, height - 2 * border, Resize.crop(values, 1, width, height, border));
    }

    public Mask resized(int newWidth, int newHeight) {
        return new Mask(newWidth, newHeight, Resize.apply(values, 1, width, height, newWidth, newHeight));
    }
}
