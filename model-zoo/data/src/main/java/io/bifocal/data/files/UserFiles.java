package io.bifocal.data.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bifocal.data.BadInputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Listing and reading, within limits, files that a user brought. */
public final class UserFiles {
    public static final int MAX_IMAGE_MEGABYTES = 256;

    /** For a file about one sample, or of settings. */
    public static final int MAX_TEXT_MEGABYTES = 1;

    /** For a file with a line for each sample. */
    public static final int MAX_LIST_MEGABYTES = 32;

    private static final int EXAMPLES = 3;
    private static final Set<String> JUNK = Set.of("thumbs.db", "desktop.ini", "__macosx", "@eadir");
    private static final Pattern ODD_SPACE = Pattern.compile("[\\p{Zs}&&[^ ]]");

    private UserFiles() {}

    public static String lowerName(Path path) {
        return lower(path.getFileName().toString());
    }

    /** The form in which names are compared. */
    public static String lower(String text) {
        return composed(text).toLowerCase(Locale.ROOT);
    }

    /** macOS saves é as e and an accent. */
    public static String composed(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    /** In order of name, without what file managers and editors leave behind. */
    public static List<Path> list(Path folder) {
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(child -> !isJunk(lowerName(child))).sorted().toList();
        } catch (IOException e) {
            throw new BadInputException("Cannot list %s (%s). Check its permissions.".formatted(folder, e), e);
        }
    }

    public static byte[] bytes(Path file, int maxMegabytes) {
        try {
            requireWithin(file, maxMegabytes);
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public static void requireWithin(Path file, int maxMegabytes) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        // Reading a pipe or a device might never end.
        if (!attributes.isRegularFile()) {
            throw new BadInputException("This is not an ordinary file.");
        }
        if (attributes.size() > (long) maxMegabytes << 20) {
            throw new BadInputException("The file is larger than the limit of %d MB.".formatted(maxMegabytes));
        }
    }

    public static BadInputException unreadable(IOException cause) {
        return new BadInputException(
                "The file cannot be read (%s). Check that it is there, and its permissions."
                        .formatted(cause.getClass().getSimpleName()),
                cause);
    }

    /** With its spaces made plain and without a byte-order mark. */
    public static String text(Path file, int maxMegabytes) {
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes(file, maxMegabytes)))
                    .toString();
            // UTF-16 without a mark decodes as UTF-8, with a zero after each letter.
            if (text.indexOf(0) >= 0) {
                throw new CharacterCodingException();
            }
            return ODD_SPACE.matcher(text.replace("\uFEFF", "")).replaceAll(" ");
        } catch (CharacterCodingException e) {
            throw new BadInputException("The file is not UTF-8 text. Save it as UTF-8.", e);
        }
    }

    /** Every line of {@link #text}, trimmed. */
    public static List<String> lines(Path file, int maxMegabytes) {
        return text(file, maxMegabytes).lines().map(String::strip).toList();
    }

    /** Puts the name of what was being read before the message of a refusal. */
    public static <T> T in(Object subject, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (BadInputException e) {
            throw new BadInputException(subject + ": " + e.getMessage(), e);
        }
    }

    /** A user's text, short enough to quote in a message. */
    public static String quote(String text) {
        return "'" + (text.length() > 60 ? text.substring(0, 60) + "…" : text).replaceAll("\\p{Cntrl}", " ") + "'";
    }

    /** The first few, quoted. */
    public static String examples(Collection<String> names) {
        return names.stream().limit(EXAMPLES).map(UserFiles::quote).collect(Collectors.joining(", "))
                + (names.size() > EXAMPLES ? " and " + count(names.size() - EXAMPLES) + " more" : "");
    }

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static boolean isJunk(String name) {
        return name.startsWith(".") || name.endsWith("~") || JUNK.contains(name);
    }
}
