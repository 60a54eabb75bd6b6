package io.bifocal.data.saliency;

import static io.bifocal.data.saliency.SaliencyScore.EPSILON;

/** The pixels that a threshold selects on the object and on the background, out of how many there are of each. */
record Confusion(long hits, long falseAlarms, long object, long background) {
    private static final double BETA_SQUARED = 0.3;

    double precision() {
        return hits == 0 ? 0 : (double) hits / (hits + falseAlarms);
    }

    double recall() {
        return hits == 0 ? 0 : (double) hits / object;
    }

    double fMeasure() {
        return hits == 0 ? 0 : (1 + BETA_SQUARED) * precision() * recall() / (BETA_SQUARED * precision() + recall());
    }

    /** The enhanced-alignment measure of Fan et al. (2018). It divides by one pixel too few, as its authors do. */
    double eMeasure() {
        double pixels = object + background;
        long selected = hits + falseAlarms;
        double sum;
        if (object == 0) {
            sum = pixels - selected;
        } else if (background == 0) {
            sum = selected;
        } else {
            double f = selected / pixels;
            double g = object / pixels;
            sum = hits * alignment(1 - f, 1 - g)
                    + falseAlarms * alignment(1 - f, -g)
                    + (object - hits) * alignment(-f, 1 - g)
                    + (background - falseAlarms) * alignment(-f, -g);
        }
        return sum / Math.max(pixels - 1, 1);
    }

    private static double alignment(double f, double g) {
        double shifted = 1 + 2 * f * g / (f * f + g * g + EPSILON);
        return shifted * shifted / 4;
    }
}
