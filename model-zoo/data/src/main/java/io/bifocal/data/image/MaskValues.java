package io.bifocal.data.image;

import io.bifocal.data.BadInputException;
import org.jspecify.annotations.Nullable;

/** What the pixels of a mask mean, in each of the ways that people save one. */
final class MaskValues {
    /** Noise and compression stay under this, and the colours of labelling tools' palettes reach it. */
    private static final int PAINT = 64;

    private static final int BLACK = 16;

    private MaskValues() {}

    static Mask of(OpenCv decoded, @Nullable Levels alpha) {
        Mask mask = decoded.hasEightBits() && !decoded.isGrey() ? painted(decoded) : null;
        if (mask == null) {
            mask = grey(decoded);
        }
        int max = max(mask.values(), Mask.BACKGROUND);
        if (max > 0 && max <= Mask.BACKGROUND) {
            throw new BadInputException(("The mask's brightest value is %d of 255, so it marks no object, yet it is not"
                            + " blank. Save objects as white on black.")
                    .formatted(max));
        }
        if (alpha != null) {
            applyOpacity(mask.values(), alpha);
        }
        return mask;
    }

    /** White is the lowest of 1, 255 and 65,535 that no value exceeds. */
    static Mask grey(OpenCv decoded) {
        try (OpenCv grey = decoded.grey()) {
            if (!grey.hasEightBits()) {
                Levels levels = grey.levels();
                return new Mask(grey.width(), grey.height(), levels.bytes(0, levels.white()));
            }
            byte[] values = grey.bytes();
            if (max(values, 1) == 1) {
                for (int i = 0; i < values.length; i++) {
                    values[i] = (byte) -values[i];
                }
            }
            return new Mask(grey.width(), grey.height(), values);
        }
    }

    /** The highest value, or the first that is above {@code limit}. */
    static int max(byte[] values, int limit) {
        int max = 0;
        for (int i = 0; i < values.length && max <= limit; i++) {
            max = Math.max(max, values[i] & 255);
        }
        return max;
    }

    /** Objects painted in colours on black, as a palette gives them; null for any other image. */
    private static @Nullable Mask painted(OpenCv decoded) {
        byte[] colours = decoded.bytes();
        byte[] values = new byte[colours.length / 3];
        int spread = 0;
        int darkest = 255;
        for (int i = 0; i < values.length; i++) {
            int first = colours[3 * i] & 255;
            int second = colours[3 * i + 1] & 255;
            int third = colours[3 * i + 2] & 255;
            int high = Math.max(first, Math.max(second, third));
            spread = Math.max(spread, high - Math.min(first, Math.min(second, third)));
            darkest = Math.min(darkest, high);
            values[i] = (byte) (high >= PAINT ? 255 : 0);
        }
        return spread >= 2 * PAINT && darkest < BLACK ? new Mask(decoded.width(), decoded.height(), values) : null;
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
