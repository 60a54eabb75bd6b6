package io.bifocal.registry.artifact;

import static java.util.Objects.requireNonNullElse;

import io.bifocal.data.BadInputException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder of a bucket, written {@code s3://bucket/some/folder}.
 *
 * @param prefix empty, or ending in a slash
 */
public record S3Address(String bucket, String prefix) {
    private static final String SCHEME = "s3://";
    private static final Pattern FORM =
            Pattern.compile(SCHEME + "([a-z0-9][a-z0-9.-]{1,62})(?:/(\\P{Cc}{0,1000}?)/?)?");

    public static boolean isOne(String location) {
        return location.startsWith(SCHEME);
    }

    public static S3Address parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (parts.matches()) {
            String folder = requireNonNullElse(parts.group(2), "");
            if (folder.isEmpty() || isPlain(folder)) {
                return new S3Address(parts.group(1), folder.isEmpty() ? "" : folder + "/");
            }
        }
        throw new BadInputException(
                text + " must have the form s3://BUCKET/FOLDER, with no part of FOLDER that is empty, `.` or `..`.");
    }

    /** Whether a name means the same as a key and as a relative path. Some servers resolve dots, as a disk does. */
    public static boolean isPlain(String name) {
        return Stream.of(name.split("[/\\\\]", -1)).noneMatch(Set.of("", ".", "..")::contains);
    }

    public boolean contains(S3Address other) {
        return bucket.equals(other.bucket) && other.prefix.startsWith(prefix);
    }

    @Override
    public String toString() {
        return SCHEME + bucket + "/" + prefix;
    }
}
