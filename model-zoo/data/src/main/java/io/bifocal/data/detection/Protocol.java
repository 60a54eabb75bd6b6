package io.bifocal.data.detection;

/** The ways in which detections are matched to objects. Stored scores list them in this order. */
enum Protocol {
    /** COCO's, as are the next three. */
    ALL(0, 1e10),
    SMALL(0, 32 * 32),
    MEDIUM(32 * 32, 96 * 96),
    LARGE(96 * 96, 1e10),
    ULTRALYTICS(0, Double.POSITIVE_INFINITY);

    static final int COUNT = values().length;

    private final double least;
    private final double most;

    Protocol(double least, double most) {
        this.least = least;
        this.most = most;
    }

    /** Both ends count, so 32 × 32 pixels are small and medium. */
    boolean covers(double size) {
        return least <= size && size <= most;
    }

    boolean counts(Target target) {
        return target.box().counts() && covers(target.size());
    }

    /** Its place in the arrays that hold something for every protocol. */
    @SuppressWarnings("EnumOrdinal")
    int index() {
        return ordinal();
    }
}
