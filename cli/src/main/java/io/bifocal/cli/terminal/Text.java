package io.bifocal.cli.terminal;

import java.time.Duration;
import java.util.Locale;

/** Values as people read them. */
public final class Text {
    private Text() {}

    /** Names and messages come from users' files, and must not be able to drive the terminal. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n]]", "?");
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String score(double fraction) {
        return String.format(Locale.ROOT, "%.3f", fraction);
    }

    public static String duration(Duration time) {
        if (time.toHours() > 0) {
            return time.toHours() + " h " + time.toMinutesPart() + " min";
        }
        return (time.toMinutes() > 0 ? time.toMinutes() + " min " : "") + time.toSecondsPart() + " s";
    }
}
