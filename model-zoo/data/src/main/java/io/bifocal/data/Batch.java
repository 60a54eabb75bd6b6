package io.bifocal.data;

/**
 * Square pairs as a model takes them.
 *
 * @param rgb size × side × side × 3
 * @param aux the second sensor, in the same layout
 * @param target what the loss compares with, in the shape {@code targetShape}; empty outside training
 */
public record Batch(int size, int side, byte[] rgb, byte[] aux, float[] target, int[] targetShape) {}
