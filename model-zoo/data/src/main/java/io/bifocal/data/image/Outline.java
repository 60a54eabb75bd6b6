package io.bifocal.data.image;

import java.util.List;

/**
 * A rectangle to draw, in pixels.
 *
 * @param colour 0xRRGGBB
 * @param caption letters beyond ASCII are drawn as question marks
 */
public record Outline(int left, int top, int right, int bottom, int colour, String caption) {
    /** A copy of the image with these on it. */
    public static Image draw(Image image, List<Outline> outlines) {
        try (OpenCv canvas = OpenCv.of(image.width(), image.height(), 3, image.pixels())) {
            outlines.forEach(canvas::draw);
            return canvas.image();
        }
    }
}
