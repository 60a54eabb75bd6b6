package io.bifocal.data.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bifocal.data.BadInputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Listing and reading, within limits, files that a user brought. */
public final class UserFiles {
    public static final int MAX_IMAGE_MEGABYTES = 256;

    private static final int MAX_TEXT_MEGABYTES = 1;
    private static final Set<String> JUNK = Set.of("thumbs.db", "desktop.ini", "__macosx", "@eadir");

    private UserFiles() {}

    public static String lowerName(Path path) {
        return path.getFileName().toString().toLowerCase(Locale.ROOT);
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
            // Reading a pipe or a device might never end.
            if (!Files.isRegularFile(file)) {
                throw new BadInputException("This is not an ordinary file, or is a link that leads nowhere.");
            }
            if (Files.size(file) > (long) maxMegabytes << 20) {
                throw new BadInputException("The file is larger than the limit of %d MB.".formatted(maxMegabytes));
            }
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new BadInputException("The file cannot be read (%s). Check its permissions.".formatted(e), e);
        }
    }

    /** Every line, trimmed, with its spaces made plain and without a byte-order mark. */
    public static List<String> lines(Path file) {
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes(file, MAX_TEXT_MEGABYTES)))
                    .toString();
            return text.replace("\uFEFF", "")
                    .replaceAll("\\p{Zs}", " ")
                    .lines()
                    .map(String::strip)
                    .toList();
        } catch (CharacterCodingException e) {
            throw new BadInputException("The file is not UTF-8 text. Save it as UTF-8.", e);
        }
    }

    /** A user's text, short enough to quote in a message. */
    public static String quote(String text) {
        return "'" + (text.length() > 60 ? text.substring(0, 60) + "…" : text).replaceAll("\\p{Cntrl}", " ") + "'";
    }

    private static boolean isJunk(String name) {
        return name.startsWith(".") || name.endsWith("~") || JUNK.contains(name);
    }
}
