package io.bifocal.data.label;

import java.util.List;

/**
 * The labels of one image as a file gives them.
 *
 * @param unit what {@link Mark#position} counts, for messages
 * @param width of the image on which the marks were drawn, or 0 if the file does not say; likewise {@code height}
 * @param fractions whether marks are in fractions of the image, and not in pixels
 * @param points objects that are marked by a point alone, which gives no box
 */
public record Annotation(String unit, List<Mark> marks, int width, int height, boolean fractions, int points) {
    static Annotation inPixels(String unit, List<Mark> marks, int width, int height) {
        return new Annotation(unit, List.copyOf(marks), width, height, false, 0);
    }
}
