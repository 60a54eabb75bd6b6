package io.bifocal.data.augment;

/**
 * Where a picture lands along one axis of the square, before any turn or flip.
 *
 * @param start where its first edge lies, in pixels of the square; it may be outside
 * @param length its extent in those pixels
 * @param from the first pixel that shows it
 * @param to the pixel after the last that shows it
 */
record Span(double start, double length, int from, int to) {
    /** A picture that shows only between {@code first} and {@code last}. */
    static Span within(double start, double length, double first, double last) {
        int from = (int) Math.round(Math.max(start, first));
        return new Span(start, length, from, Math.max(from, (int) Math.round(Math.min(start + length, last))));
    }

    /** Where a fraction of the picture lands, held to the part that shows. */
    double clipped(double fraction) {
        return Math.clamp(start + fraction * length, from, to);
    }
}
