package io.bifocal.data.scene;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The things in a scene. Each is drawn in the unit square, with v downwards, and touches all four of its edges. */
enum Figure {
    PERSON(0.5, 1) {
        @Override
        @Nullable
        Surface at(double u, double v) {
            if (inEllipse(u, v - 0.14, 0.26, 0.14)) {
                return Surface.SKIN;
            }
            if (v > 0.25 && v < 0.64 && (v > 0.4 || inEllipse(u, v - 0.4, 0.5, 0.15))) {
                return Surface.PAINT;
            }
            return v >= 0.64 && u < 0.36 && (v < 0.8 || u > 0.06) ? Surface.SHADE : null;
        }
    },
    CAR(1, 0.55) {
        @Override
        @Nullable
        Surface at(double u, double v) {
            if (inEllipse(u - 0.28, v - 0.79, 0.115, 0.21)) {
                return Surface.TYRE;
            }
            if (v < 0.38) {
                return u > 0.2 + 0.4 * v ? null : v > 0.1 && u < 0.14 + 0.4 * v ? Surface.TRIM : Surface.PAINT;
            }
            return v < 0.82 ? Surface.PAINT : null;
        }
    },
    CONE(0.75, 0.85) {
        @Override
        @Nullable
        Surface at(double u, double v) {
            if (v > 0.88) {
                return Surface.SHADE;
            }
            return u > 0.07 + 0.4 * v ? null : v > 0.36 && v < 0.54 ? Surface.TRIM : Surface.PAINT;
        }
    };

    /** What a part of a figure is made of. */
    enum Surface {
        PAINT,
        SHADE,
        TRIM,
        SKIN,
        TYRE
    }

    final double width;
    final double height;

    Figure(double width, double height) {
        this.width = width;
        this.height = height;
    }

    /** The surface at a distance u from the axis of symmetry, or null where the background shows. */
    abstract @Nullable Surface at(double u, double v);

    String className() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static boolean inEllipse(double x, double y, double radiusX, double radiusY) {
        return x * x / (radiusX * radiusX) + y * y / (radiusY * radiusY) < 1;
    }
}
