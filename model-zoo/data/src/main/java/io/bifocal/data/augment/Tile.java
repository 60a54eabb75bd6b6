package io.bifocal.data.augment;

import io.bifocal.data.Sample;

/** A sample at its place in the square. Its pictures and its label all move through this one mapping. */
public final class Tile {
    private final Sample sample;
    private final Span across;
    private final Span down;
    private final Orientation orientation;

    Tile(Sample sample, Span across, Span down, Orientation orientation) {
        this.sample = sample;
        this.across = across;
        this.down = down;
        this.orientation = orientation;
    }

    public Sample sample() {
        return sample;
    }

    /** The visible part, as x1, y1, x2, y2 in pixels of the square, of a rectangle in fractions of the sample. */
    public double[] place(double x1, double y1, double x2, double y2) {
        return orientation.rectangle(across.clipped(x1), down.clipped(y1), across.clipped(x2), down.clipped(y2));
    }

    /** The pixels that the whole sample would cover if none of it were cut off. */
    public double area() {
        return across.length() * down.length();
    }

    /** Draws one value a pixel, of the sample's size, into a square. */
    public void draw(byte[] plane, byte[] square) {
        warp().plane(plane, square);
    }

    Warp warp() {
        return new Warp(sample.rgb().width(), sample.rgb().height(), across, down, orientation);
    }
}
