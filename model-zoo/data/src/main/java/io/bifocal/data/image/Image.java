package io.bifocal.data.image;

/** An 8-bit picture, row by row, with red, green and blue interleaved. A one-channel sensor fills all three. */
public record Image(int width, int height, byte[] pixels) {}
