package io.bifocal.orchestrator.spec;

import io.bifocal.data.BadInputException;
import java.util.regex.Pattern;

/** Names of datasets, registered models and pools. They stand in references, URLs and MLflow as they are. */
public final class Names {
    private static final int MAX_LENGTH = 64;
    private static final Pattern VALID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0," + (MAX_LENGTH - 1) + "}");

    private Names() {}

    /** @param subject what the error message calls the name */
    public static void require(String subject, String name) {
        if (!isValid(name)) {
            throw new BadInputException(
                    "%s must be up to %d letters, digits, dots, dashes and underscores, starting with a letter or digit, but is `%s`."
                            .formatted(subject, MAX_LENGTH, name));
        }
    }

    static boolean isValid(String name) {
        return VALID.matcher(name).matches();
    }

    /** The valid name that is closest to a free text. */
    static String derive(String text, String fallback) {
        String name = text.replaceAll("[^A-Za-z0-9._-]+", "-").replaceFirst("^[._-]+", "");
        name = name.substring(0, Math.min(name.length(), MAX_LENGTH)).replaceFirst("-+$", "");
        return name.isEmpty() ? fallback : name;
    }
}
