package io.bifocal.data.report;

/**
 * Objects by their area in pixels of the image: under 16², under 32², under 96², and the rest. COCO's "small" is the
 * first two together.
 */
public record BoxSizes(long tiny, long small, long medium, long large) {
    static final BoxSizes NONE = new BoxSizes(0, 0, 0, 0);

    BoxSizes with(double area) {
        if (area < 16 * 16) {
            return new BoxSizes(tiny + 1, small, medium, large);
        }
        if (area < 32 * 32) {
            return new BoxSizes(tiny, small + 1, medium, large);
        }
        return area < 96 * 96
                ? new BoxSizes(tiny, small, medium + 1, large)
                : new BoxSizes(tiny, small, medium, large + 1);
    }
}
