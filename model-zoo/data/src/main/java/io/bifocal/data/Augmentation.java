package io.bifocal.data;

/**
 * How training pairs are varied. Both sensors and the label share all geometry; colour changes touch RGB alone.
 *
 * @param flip probability of a horizontal flip
 * @param rotate whether to turn by a random multiple of 90°
 * @param mosaic probability that four samples are tiled into one
 * @param mosaicOffEpochs how many epochs at the end go without mosaic
 * @param scale sizes are multiplied by a factor within 1 ± scale
 * @param translate the centre moves by up to this fraction of the side
 * @param hue hue is multiplied by a factor within 1 ± hue; likewise {@code saturation} and {@code value}
 */
public record Augmentation(
        double flip,
        boolean rotate,
        double mosaic,
        int mosaicOffEpochs,
        double scale,
        double translate,
        double hue,
        double saturation,
        double value) {
    /** Keeps every picture at a tenth of its size or more. */
    private static final double MAX_SCALE = 0.9;

    /** Keeps the centre inside the square. */
    private static final double MAX_TRANSLATE = 0.5;

    public Augmentation {
        requireUpTo(1, "flip", flip);
        requireUpTo(1, "mosaic", mosaic);
        requireUpTo(MAX_SCALE, "scale", scale);
        requireUpTo(MAX_TRANSLATE, "translate", translate);
        requireUpTo(1, "hue", hue);
        requireUpTo(1, "saturation", saturation);
        requireUpTo(1, "value", value);
        if (mosaicOffEpochs < 0) {
            throw new BadInputException("mosaicOffEpochs must be 0 or more, but is %d.".formatted(mosaicOffEpochs));
        }
    }

    private static void requireUpTo(double max, String key, double given) {
        if (!(given >= 0 && given <= max)) {
            throw new BadInputException("%s must be from 0 to %s, but is %s.".formatted(key, plain(max), plain(given)));
        }
    }

    private static String plain(double number) {
        return Double.toString(number).replaceFirst("\\.0$", "");
    }
}
