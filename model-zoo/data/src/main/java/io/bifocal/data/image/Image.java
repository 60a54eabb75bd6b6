package io.bifocal.data.image;

/** An 8-bit picture, row by row, with red, green and blue interleaved. A one-channel sensor fills all three. */
public record Image(int width, int height, byte[] pixels) {
    public Image resized(int newWidth, int newHeight) {
        return new Image(newWidth, newHeight, Resize.apply(pixels, 3, width, height, newWidth, newHeight));
    }
}
