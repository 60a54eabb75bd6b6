package io.bifocal.data.detection;

import io.bifocal.data.Sample;
import io.bifocal.data.augment.Composition;

/** The size at which a sample's long side fills the square. */
record Letterbox(int side, int width, int height) {
    static Letterbox of(Sample sample, int side) {
        int width = sample.rgb().width();
        int height = sample.rgb().height();
        double scale = (double) side / Math.max(width, height);
        return new Letterbox(
                side, (int) Math.max(Math.round(width * scale), 1), (int) Math.max(Math.round(height * scale), 1));
    }

    static Sample fit(Sample sample, int side) {
        Letterbox size = of(sample, side);
        return new Sample(
                sample.name(),
                sample.rgb().resized(size.width, size.height),
                sample.aux().resized(size.width, size.height),
                sample.label());
    }

    /** From pixels of the square to fractions of the sample, without what lies in the margins. */
    Box toSample(Box box) {
        return new Box(
                box.classId(),
                fraction(box.x1(), width),
                fraction(box.y1(), height),
                fraction(box.x2(), width),
                fraction(box.y2(), height));
    }

    private double fraction(double position, int length) {
        return Math.clamp((position - Composition.margin(side, length)) / length, 0, 1);
    }
}
