package io.bifocal.data.augment;

/** One of the eight symmetries of a square: mirror either axis, then exchange the two. */
record Orientation(int side, boolean mirrorX, boolean mirrorY, boolean transpose) {
    /** A horizontal flip, then clockwise quarter turns. */
    static Orientation of(int side, boolean flip, int turns) {
        return new Orientation(side, flip ^ (turns >= 2), turns == 1 || turns == 2, turns % 2 == 1);
    }

    /** The index that pixel (x, y) moves to. */
    int index(int x, int y) {
        int u = mirrorX ? side - 1 - x : x;
        int v = mirrorY ? side - 1 - y : y;
        return transpose ? u * side + v : v * side + u;
    }

    /** Where a rectangle moves to: x1, y1, x2, y2. */
    double[] rectangle(double x1, double y1, double x2, double y2) {
        double left = mirrorX ? side - x2 : x1;
        double right = mirrorX ? side - x1 : x2;
        double top = mirrorY ? side - y2 : y1;
        double bottom = mirrorY ? side - y1 : y2;
        return transpose ? new double[] {top, left, bottom, right} : new double[] {left, top, right, bottom};
    }
}
