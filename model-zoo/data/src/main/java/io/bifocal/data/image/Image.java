package io.bifocal.data.image;

/** An 8-bit picture, row by row, with red, green and blue interleaved. A one-channel sensor fills all three. */
public record Image(int width, int height, byte[] pixels) {
    /** From one value a pixel, or from three. */
    public static Image of(int width, int height, byte[] values) {
        if (values.length != width * height) {
            return new Image(width, height, values);
        }
        byte[] pixels = new byte[3 * values.length];
        for (int i = 0; i < values.length; i++) {
            pixels[3 * i] = values[i];
            pixels[3 * i + 1] = values[i];
            pixels[3 * i + 2] = values[i];
        }
        return new Image(width, height, pixels);
    }

    /** Without this many pixels on each side. */
    public Image inside(int border) {
        return new Image(width - 2 * border, height - 2 * border, Resize.crop(pixels, 3, width, height, border));
    }

    public Image resized(int newWidth, int newHeight) {
        return new Image(newWidth, newHeight, Resize.apply(pixels, 3, width, height, newWidth, newHeight));
    }
}
