package io.bifocal.web.console;

import io.bifocal.data.statistics.Interval;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** How the templates write numbers and times. They reach it as {@code @format}. */
@Component("format")
public final class Formats {
    private static final String UNKNOWN = "–";

    public String score(@Nullable Double value) {
        return value == null ? UNKNOWN : String.format(Locale.ROOT, "%.3f", value);
    }

    public String range(@Nullable Interval interval) {
        return interval == null ? UNKNOWN : score(interval.low()) + " to " + score(interval.high());
    }

    public String percent(@Nullable Double fraction) {
        return fraction == null ? UNKNOWN : Math.round(100 * fraction) + "%";
    }

    /** A metric as papers print it: {@code map50} is mAP50, and {@code weightedF} is weighted F. */
    public String metric(String key) {
        return key.matches("s|mae|f1")
                ? key.toUpperCase(Locale.ROOT)
                : words(key).replace("map", "mAP").replaceFirst("^ar", "AR").replace("ultralytics", "Ultralytics");
    }

    /** {@code lowLight} is low light. */
    public String words(String key) {
        return Pattern.compile("[A-Z](?=[a-z])|[A-Z]$")
                .matcher(key)
                .replaceAll(letter -> " "
                        + (letter.end() == key.length()
                                ? letter.group()
                                : letter.group().toLowerCase(Locale.ROOT)));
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
