package io.bifocal.web.dataset;

import io.bifocal.data.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.StreamUtils;
import org.springframework.util.unit.DataSize;

/** Writes an archive's entries into a folder. It makes plain files alone, so no link can lead out of that. */
final class Unpacking {
    private static final DataSize LARGEST = DataSize.ofGigabytes(32);
    private static final int MOST_ENTRIES = 1_000_000;
    private static final int DEEPEST = 32;

    /** Pictures shrink far less than this. A tar has no directory, so nothing else gives a bomb away early. */
    private static final int GREATEST_RATIO = 100;

    private static final DataSize ALWAYS_ALLOWED = DataSize.ofMegabytes(256);
    private static final Pattern SPLIT = Pattern.compile("(?i)train|val|test");

    private final Path folder;
    private final long packedBytes;
    private final long freeBytes;
    private int entries;
    private double bytes;

    Unpacking(Path archive, Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        packedBytes = Files.size(archive);
        freeBytes = Files.getFileStore(folder).getUsableSpace();
    }

    static BadInputException refused(String entry, String reason) {
        return new BadInputException("The entry '%s' %s. Make the archive again.".formatted(entry, reason));
    }

    /** Counts entries against the limits, before they are written. */
    void expect(int moreEntries, double moreBytes) {
        entries += moreEntries;
        bytes += moreBytes;
        if (entries > MOST_ENTRIES) {
            throw new BadInputException("The archive has more than %d entries.".formatted(MOST_ENTRIES));
        }
        String instead = " Put the folder on the server and add it from there.";
        if (bytes > LARGEST.toBytes()) {
            throw new BadInputException(
                    "The archive unpacks to more than %d GiB.%s".formatted(LARGEST.toGigabytes(), instead));
        }
        if (bytes > Math.max(ALWAYS_ALLOWED.toBytes(), GREATEST_RATIO * packedBytes)) {
            throw new BadInputException(
                    "The archive unpacks to more than %d times its size.%s".formatted(GREATEST_RATIO, instead));
        }
        if (bytes > freeBytes) {
            throw new BadInputException("The archive unpacks to more than the %d bytes that the server's disk has free."
                    .formatted(freeBytes));
        }
    }

    void write(String entry, long size, InputStream content) throws IOException {
        try {
            // PowerShell writes backslashes.
            Path target = folder.resolve(entry.replace('\\', '/')).normalize();
            if (!target.startsWith(folder) || target.equals(folder)) {
                throw refused(entry, "lies outside the archive's folder");
            }
            if (target.getNameCount() - folder.getNameCount() > DEEPEST) {
                throw refused(entry, "is nested more than %d folders deep".formatted(DEEPEST));
            }
            Files.createDirectories(target.getParent());
            try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.CREATE_NEW)) {
                // One byte past the declared size is enough to catch an entry that understates it.
                if (StreamUtils.copyRange(content, out, 0, size) != size) {
                    throw refused(entry, "is damaged");
                }
            }
        } catch (InvalidPathException | FileSystemException _) {
            throw refused(entry, "has a name that is used twice or that no file can have");
        }
    }

    /** The folder that was written, or the one that the archive wraps everything in. */
    Path dataset() throws IOException {
        try (Stream<Path> listing = Files.list(folder)) {
            List<Path> top = listing.filter(
                            path -> !path.getFileName().toString().matches("\\..*|__MACOSX"))
                    .toList();
            boolean wrapped = top.size() == 1
                    && Files.isDirectory(top.getFirst())
                    && !SPLIT.matcher(top.getFirst().getFileName().toString()).matches();
            return wrapped ? top.getFirst() : folder;
        }
    }
}
