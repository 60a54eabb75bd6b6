package io.bifocal.orchestrator.spec;

import static java.util.Objects.requireNonNullElse;

import io.bifocal.data.BadInputException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code weights} key: what a training starts from. Its {@code toString} is the key's value. */
public sealed interface WeightSource {
    record None() implements WeightSource {
        @Override
        public String toString() {
            return "none";
        }
    }

    /** A file under a data root. */
    record File(Path path) implements WeightSource {
        @Override
        public String toString() {
            return path.toString();
        }
    }

    /** A file that was uploaded, or that an earlier experiment started from. */
    record Stored(String sha256) implements WeightSource {
        private static final Pattern FORM = Pattern.compile("sha256:([0-9a-f]{64})");

        @Override
        public String toString() {
            return "sha256:" + sha256;
        }
    }

    /** @param file null for the repository's usual file */
    record HuggingFace(
            String repository, String revision, @Nullable String file) implements WeightSource {
        // No part starts with a dot or holds a character with a meaning in URLs, so none can leave the repository.
        private static final String PART = "\\w[\\w.-]{0,127}";
        private static final Pattern FORM = Pattern.compile("hf:(P/P)(?:@(P))?(?:/(P(?:/P){0,7}))?".replace("P", PART));

        @Override
        public String toString() {
            return "hf:" + repository + (revision.equals("main") ? "" : "@" + revision)
                    + (file == null ? "" : "/" + file);
        }
    }

    /** @param version null for the newest, until submission pins it */
    record Registered(String name, @Nullable Integer version) implements WeightSource {
        private static final Pattern FORM = Pattern.compile("model:([\\w.-]{1,64})(?:@([0-9]{1,9}))?");

        @Override
        public String toString() {
            return "model:" + name + (version == null ? "" : "@" + version);
        }
    }

    static WeightSource parse(@Nullable Object value) {
        String text = value == null ? "none" : value.toString().strip();
        Matcher stored = Stored.FORM.matcher(text);
        Matcher hub = HuggingFace.FORM.matcher(text);
        Matcher model = Registered.FORM.matcher(text);
        if (text.equalsIgnoreCase("none")) {
            return new None();
        } else if (stored.matches()) {
            return new Stored(stored.group(1));
        } else if (hub.matches()) {
            return new HuggingFace(hub.group(1), requireNonNullElse(hub.group(2), "main"), hub.group(3));
        } else if (model.matches()) {
            return new Registered(model.group(1), model.group(2) == null ? null : Integer.valueOf(model.group(2)));
        } else if (text.matches("/\\P{Cc}+")) {
            return new File(Path.of(text));
        }
        throw new BadInputException(
                "weights must be none, hf:OWNER/REPOSITORY, model:NAME@VERSION, the sha256:DIGEST of an"
                        + " upload, or the full path of a file, but is `" + text + "`.");
    }
}
