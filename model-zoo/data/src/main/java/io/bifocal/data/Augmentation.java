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
        double value) {}
