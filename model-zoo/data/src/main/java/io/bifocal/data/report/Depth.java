package io.bifocal.data.report;

import static java.util.stream.Collectors.joining;

import io.bifocal.data.image.Calibration.Near;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of a dataset's depth polarity as a model sees it, that is after any stated inversion. One image says
 * little, so the samples vote.
 *
 * @param near null if the vote is not clear
 * @param brighter samples in which what is probably near is clearly brighter than the rest; likewise {@code darker}
 */
public record Depth(@Nullable Near near, int brighter, int darker) {
    /** In grey levels. */
    private static final int CLEAR = 10;

    private static final int MIN_LEAD = 3;

    static final Depth UNKNOWN = new Depth(null, 0, 0);

    Depth withVote(int nearContrast) {
        int bright = brighter + (nearContrast > CLEAR ? 1 : 0);
        int dark = darker + (nearContrast < -CLEAR ? 1 : 0);
        boolean clear = Math.abs(bright - dark) >= MIN_LEAD && Math.max(bright, dark) >= 2 * Math.min(bright, dark);
        return new Depth(!clear ? null : bright > dark ? Near.BRIGHT : Near.DARK, bright, dark);
    }

    /** Why these datasets or splits, by name, should not be used together; empty if they may. */
    public static Optional<String> conflict(Map<String, Depth> depths) {
        String bright = names(depths, Near.BRIGHT);
        String dark = names(depths, Near.DARK);
        return bright.isEmpty() || dark.isEmpty()
                ? Optional.empty()
                : Optional.of(("Depth has opposite polarity: near is bright in %s and dark in %s. Write `near: dark` in"
                                + " the dataset.yaml of the dark data, which inverts it, and add it again.")
                        .formatted(bright, dark));
    }

    private static String names(Map<String, Depth> depths, Near near) {
        return depths.entrySet().stream()
                .filter(depth -> depth.getValue().near == near)
                .map(Map.Entry::getKey)
                .sorted()
                .collect(joining(", "));
    }
}
