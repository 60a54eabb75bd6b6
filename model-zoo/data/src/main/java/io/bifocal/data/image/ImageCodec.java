package io.bifocal.data.image;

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
        return OpenCv.picture(file, ImageCodec::narrowColour);
    }

    /** Depth, thermal or infrared. More than 8 bits are stretched over the image's own range. */
    public static Image sensor(byte[] file) {
        ImageHeader.check(file);
        return OpenCv.picture(file, ImageCodec::stretch);
    }

    public static Mask mask(byte[] file) {
        boolean transparent = ImageHeader.check(file).transparent();
        Levels grey = OpenCv.grey(file);
        float white = grey.white();
        float max = grey.max();
        if (max > 0 && Math.round(max * 255 / white) <= Mask.BACKGROUND) {
            throw new BadInputException(("The mask's brightest value is %.4g of %.0f, so it marks no object, yet it is"
                            + " not blank. Save objects as white on black.")
                    .formatted(max, white));
        }
        byte[] values = grey.bytes(0, white);
        if (transparent) {
            applyOpacity(values, OpenCv.alpha(file));
        }
        return new Mask(grey.width(), grey.height(), values);
    }

    public static byte[] png(Image image) {
        return OpenCv.png(image.width(), image.height(), 3, image.pixels());
    }

    public static byte[] png(Mask mask) {
        return OpenCv.png(mask.width(), mask.height(), 1, mask.values());
    }

    private static Image narrowColour(Levels levels) {
        float max = levels.max();
        if (max > 1 && (max < TWELVE_BIT || max > Levels.SIXTEEN_BIT)) {
            throw new BadInputException(("The colour image has more than 8 bits and its brightest value is %.0f, so"
                            + " white is unknown. Save it with 8 bits, or scaled to all 16.")
                    .formatted(max));
        }
        return new Image(levels.width(), levels.height(), levels.bytes(0, levels.white()));
    }

    private static Image stretch(Levels levels) {
        float min = Float.POSITIVE_INFINITY;
        float max = Float.NEGATIVE_INFINITY;
        for (float value : levels.values()) {
            // Holes and saturated pixels are no readings, and one of them would squeeze the rest into a few levels.
            if (value != 0 && value != Levels.SIXTEEN_BIT && Float.isFinite(value)) {
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
        }
        byte[] pixels = min < max ? levels.bytes(min, max) : levels.bytes(0, levels.max());
        return new Image(levels.width(), levels.height(), pixels);
    }

    /** What is transparent is background. Where all that shows is black, the shape is the opacity itself. */
    private static void applyOpacity(byte[] values, Levels alpha) {
        byte[] opacity = alpha.bytes(0, alpha.max());
        boolean cutOut = false;
        boolean black = true;
        for (int i = 0; i < values.length; i++) {
            cutOut |= opacity[i] != (byte) 255;
            black &= opacity[i] == 0 || values[i] == 0;
        }
        if (!cutOut || alpha.max() == 0) {
            return;
        }
        for (int i = 0; i < values.length; i++) {
            values[i] = black ? opacity[i] : (byte) ((values[i] & 255) * (opacity[i] & 255) / 255);
        }
    }
}
