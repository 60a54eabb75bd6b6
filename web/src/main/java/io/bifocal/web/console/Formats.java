package io.bifocal.web.console;

import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** How the templates write numbers and times. They reach it as {@code @format}. */
@Component("format")
public final class Formats {
    private static final String UNKNOWN = "–";

    public String score(@Nullable Double value) {
        return value == null ? UNKNOWN : String.format(Locale.ROOT, "%.3f", value);
    }

    /** A metric as papers print it: {@code map50} is mAP50, and {@code weightedF} is weighted F. */
    public String metric(String key) {
        if (key.startsWith("map")) {
            return "mAP" + key.substring(3);
        }
        return key.length() <= 3 ? key.toUpperCase(Locale.ROOT) : key.replaceAll("(?<=[a-z])(?=[A-Z])", " ");
    }

    public String change(@Nullable Double value) {
        if (value == null) {
            return UNKNOWN;
        }
        return Math.abs(value) < 0.0005
                ? "0.000"
                : String.format(Locale.ROOT, "%+.3f", value).replace('-', '−');
    }

    public String scientific(double value) {
        return String.format(Locale.ROOT, "%.1e", value);
    }

    public String count(long value) {
        return NumberFormat.getIntegerInstance(Locale.US).format(value);
    }

    public String count(long value, String noun) {
        return count(value) + " " + noun + (value == 1 ? "" : "s");
    }

    /** With an SI prefix, and ready for a unit: {@code 84.5 M}. */
    public String scaled(long value) {
        int thousands = Math.clamp((long) Math.log10((double) value) / 3, 0, 4);
        return thousands == 0
                ? value + " "
                : String.format(
                        Locale.ROOT, "%.1f %c", value / Math.pow(1000, thousands), "kMGT".charAt(thousands - 1));
    }

    /** The time from {@code start} to {@code end}, or to now where there is no end yet. */
    public String elapsed(@Nullable Instant start, @Nullable Instant end) {
        if (start == null) {
            return UNKNOWN;
        }
        Duration time = Duration.between(start, end == null ? Instant.now() : end);
        if (time.toHours() > 0) {
            return time.toHours() + " h " + time.toMinutesPart() + " min";
        }
        if (time.toMinutes() > 0) {
            return time.toMinutes() + " min " + time.toSecondsPart() + " s";
        }
        return time.toSeconds() > 0 ? time.toSeconds() + " s" : "< 1 s";
    }

    public String ago(Instant then) {
        Duration time = Duration.between(then, Instant.now());
        if (time.toDays() > 1) {
            return time.toDays() + " days ago";
        }
        if (time.toHours() > 0) {
            return time.toHours() + " h ago";
        }
        return time.toMinutes() > 0 ? time.toMinutes() + " min ago" : "just now";
    }
}
