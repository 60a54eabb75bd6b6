package io.bifocal.data.image;

import io.bifocal.data.BadInputException;
import java.util.function.Function;

/**
 * Proof that a file can be read, with a thumbnail of it. It costs little more than decoding, since the pixels stay in
 * native memory.
 *
 * @param width of the upright file, border included; likewise {@code height}
 * @param checksum of decoded pixels, whatever format held them
 * @param thumbnail {@link #SIDE} pixels square, of what lies inside the border
 */
public record Glance(int width, int height, int checksum, Image thumbnail) {
    public static final int SIDE = 16;

    /** Each pixel of the thumbnail is the mean of 6 × 6 of the file's. */
    private static final int GRID = 6 * SIDE;

    public static Glance colour(byte[] file, int border) {
        ImageHeader.check(file);
        try (OpenCv decoded = decode(file, border)) {
            if (!decoded.hasEightBits()) {
                return whole(decoded, ImageCodec.colour(decoded), border);
            }
            return sampled(decoded, border, OpenCv::image);
        }
    }

    /** The thumbnail has the calibration's brightness, but is not aligned. */
    public static Glance sensor(byte[] file, int border, Calibration calibration) {
        ImageHeader.check(file);
        try (OpenCv decoded = decode(file, border)) {
            return sampled(decoded, border, calibration::brightness);
        }
    }

    public static Glance mask(byte[] file, int border) {
        boolean transparent = ImageHeader.check(file).transparent();
        try (OpenCv decoded = decode(file, border)) {
            if (decoded.hasEightBits() && !transparent) {
                // One white pixel settles that the mask is sound.
                Glance glance = sampled(decoded, border, OpenCv::image);
                if (glance.hasWhite()) {
                    return glance;
                }
            }
            Mask mask = MaskValues.of(decoded, transparent ? OpenCv.alpha(file) : null);
            return whole(
                    decoded,
                    Image.of(SIDE, SIDE, mask.inside(border).resized(SIDE, SIDE).values()),
                    0);
        }
    }

    /** The thumbnail's brightness, row by row. */
    public byte[] grey() {
        byte[] pixels = thumbnail.pixels();
        byte[] grey = new byte[SIDE * SIDE];
        for (int i = 0; i < grey.length; i++) {
            int sum = 77 * (pixels[3 * i] & 255) + 150 * (pixels[3 * i + 1] & 255) + 29 * (pixels[3 * i + 2] & 255);
            grey[i] = (byte) ((sum + 128) >> 8);
        }
        return grey;
    }

    /** How far a pixel's highest channel lies above its lowest, on average: 0 for grey, up to 255. */
    public int colourfulness() {
        byte[] pixels = thumbnail.pixels();
        int sum = 0;
        for (int i = 0; i < pixels.length; i += 3) {
            int red = pixels[i] & 255;
            int green = pixels[i + 1] & 255;
            int blue = pixels[i + 2] & 255;
            sum += Math.max(red, Math.max(green, blue)) - Math.min(red, Math.min(green, blue));
        }
        return sum / (SIDE * SIDE);
    }

    private boolean hasWhite() {
        return MaskValues.max(grey(), Mask.BACKGROUND + 1) > Mask.BACKGROUND + 1;
    }

    private static OpenCv decode(byte[] file, int border) {
        OpenCv decoded = OpenCv.decode(file);
        if (Math.min(decoded.width(), decoded.height()) <= 2 * border) {
            try (decoded) {
                throw new BadInputException("The image is %d × %d, so nothing is left inside a border of %d."
                        .formatted(decoded.width(), decoded.height(), border));
            }
        }
        return decoded;
    }

    private static Glance sampled(OpenCv decoded, int border, Function<OpenCv, Image> reading) {
        try (OpenCv grid = decoded.sampled(border, GRID)) {
            if (!grid.hasEightBits()) {
                return whole(decoded, reading.apply(grid), 0);
            }
            try (OpenCv small = grid.averaged(SIDE)) {
                return new Glance(decoded.width(), decoded.height(), decoded.checksum(), reading.apply(small));
            }
        }
    }

    private static Glance whole(OpenCv decoded, Image image, int border) {
        return new Glance(
                decoded.width(),
                decoded.height(),
                decoded.checksum(),
                image.inside(border).resized(SIDE, SIDE));
    }
}
