package io.bifocal.data;

import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.file.Path;
import java.util.Locale;

/** What is wrong with a file, named relative to its dataset folder. */
public record Problem(String file, String message, Kind kind) {
    public enum Kind {
        MISSING_PARTNER,
        AMBIGUOUS,
        /** Files that no pattern or list takes up. */
        NOT_READ,
        /** Names in a list or a label file for which there are no files. */
        NOT_FOUND,
        UNREADABLE,
        OTHER_SHAPE,
        BAD_LABEL,
        BOX_OUT_OF_RANGE,
        OTHER_IMAGE_SIZE,
        UNKNOWN_CLASS,
        IDENTICAL_SENSORS,
        ALIKE_SENSORS,
        SWAPPED_SENSORS,
        DUPLICATE,
        NEAR_DUPLICATE,
        EMPTY_SPLIT;

        /** False for a warning, whose sample stays in the dataset. */
        public boolean leavesOut() {
            return switch (this) {
                case ALIKE_SENSORS, SWAPPED_SENSORS, DUPLICATE, NEAR_DUPLICATE, EMPTY_SPLIT -> false;
                default -> true;
            };
        }

        @JsonValue
        public String words() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public static Problem at(Path root, Path file, Kind kind, String message) {
        return new Problem(file.equals(root) ? "." : root.relativize(file).toString(), message, kind);
    }
}
