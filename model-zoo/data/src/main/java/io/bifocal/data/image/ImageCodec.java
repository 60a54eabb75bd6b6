package io.bifocal.data.image;

import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_QUALITY;

import io.bifocal.data.BadInputException;

/**
 * Image files to pixels and back. The content decides the format, and EXIF rotation is applied. What cannot be read
 * faithfully is a {@link BadInputException}, to which the caller adds the file's name.
 */
public final class ImageCodec {
    /** No exposed 16-bit photograph stays below this, while data of 12 bits or fewer always does. */
    private static final int TWELVE_BIT = 4096;

    private ImageCodec() {}

    public static Image colour(byte[] file) {
        ImageHeader.check(file);
        try (OpenCv decoded = OpenCv.decode(file)) {
            return colour(decoded);
        }
    }

    /** Depth, thermal or infrared, of which nothing is known. {@link Calibration#apply} reads one that is described. */
    public static Image sensor(byte[] file) {
        return Calibration.NONE.apply(file, 0, 0);
    }

    public static Mask mask(byte[] file) {
        boolean transparent = ImageHeader.check(file).transparent();
        try (OpenCv decoded = OpenCv.decode(file)) {
            return MaskValues.of(decoded, transparent ? OpenCv.alpha(file) : null);
        }
    }

    /** A map such as a model's prediction, which unlike a mask may be dim all over. */
    public static Mask grey(byte[] file) {
        ImageHeader.check(file);
        try (OpenCv decoded = OpenCv.decode(file)) {
            return MaskValues.grey(decoded);
        }
    }

    /** The least that reading a file takes, for benchmarks to compare with. */
    public static void decodeOnly(byte[] file) {
        OpenCv.decode(file).close();
    }

    public static byte[] png(Image image) {
        return encode(OpenCv.of(image.width(), image.height(), 3, image.pixels()), ".png");
    }

    public static byte[] png(Mask mask) {
        return encode(OpenCv.of(mask.width(), mask.height(), 1, mask.values()), ".png");
    }

    /** @param quality from 0 to 100 */
    public static byte[] jpeg(Image image, int quality) {
        return encode(
                OpenCv.of(image.width(), image.height(), 3, image.pixels()), ".jpg", IMWRITE_JPEG_QUALITY, quality);
    }

    static Image colour(OpenCv decoded) {
        if (decoded.hasEightBits()) {
            return decoded.image();
        }
        Levels levels = decoded.levels();
        float max = levels.max();
        if (max > 1 && (max < TWELVE_BIT || max > Levels.SIXTEEN_BIT)) {
            throw new BadInputException(("The colour image has more than 8 bits and its brightest value is %.0f, so"
                            + " white is unknown. Save it with 8 bits, or scaled to all 16.")
                    .formatted(max));
        }
        return Image.of(levels.width(), levels.height(), levels.bytes(0, levels.white()));
    }

    private static byte[] encode(OpenCv pixels, String extension, int... options) {
        try (pixels) {
            return pixels.encode(extension, options);
        }
    }
}
