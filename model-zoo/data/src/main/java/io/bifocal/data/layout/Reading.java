package io.bifocal.data.layout;

import io.bifocal.data.image.Calibration;
import io.bifocal.data.label.LabelRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How each entry's files are read. Its text is the same whenever its meaning is.
 *
 * @param depth whether the second sensor is known to measure depth
 * @param labels null if the labels are masks
 */
public record Reading(
        Calibration calibration,
        boolean depth,
        Border border,
        @Nullable LabelRules labels) {

    /**
     * @param pixels to cut from each side
     * @param size the width and height that an image with this border has; empty if any will do
     */
    public record Border(int pixels, List<Integer> size) {}
}
