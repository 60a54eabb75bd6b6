package io.bifocal.data.detection;

/**
 * A box that a model found, and how sure it is.
 *
 * @param area kept apart because a file's width × height may differ in its last bit from what the corners give, which
 *     decides an overlap that lies right on a threshold
 */
record Detection(Box box, double area, double confidence) {
    Detection(Box box, double confidence) {
        this(box, box.area(), confidence);
    }

    /** IoU or, for a crowd, the share of this box that lies inside it. */
    double overlap(Target target) {
        double shared = box.intersection(target.box());
        return shared == 0 ? 0 : shared / (target.isCrowd() ? area : area + target.area() - shared);
    }
}
