package io.bifocal.data.detection;

/**
 * A labelled box in pixels.
 *
 * @param area of the box; see {@link Detection}
 * @param size the area by which it is small, medium or large, which in COCO's files is that of the object's outline
 */
record Target(Box box, double area, double size) {
    Target(Box box) {
        this(box, box.area(), box.area());
    }

    boolean isCrowd() {
        return box.kind() == Box.Kind.CROWD;
    }
}
