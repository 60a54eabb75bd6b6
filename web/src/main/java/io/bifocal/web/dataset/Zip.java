package io.bifocal.web.dataset;

import io.bifocal.data.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.springframework.util.StreamUtils;
import org.springframework.util.unit.DataSize;

/** Unpacks an archive from a user. It writes plain files alone, so no link can lead out of the folder. */
final class Zip {
    static final DataSize LARGEST = DataSize.ofGigabytes(16);
    private static final DataSize LARGEST_UNPACKED = DataSize.ofGigabytes(32);
    private static final int MOST_ENTRIES = 1_000_000;
    private static final int DEEPEST = 32;
    private static final Pattern SPLIT = Pattern.compile("(?i)train|val|test");
    /** The format's encoding for names that are not marked as UTF-8. */
    private static final Charset NAMES = Charset.forName("IBM437");

    private Zip() {}

    /** Returns the dataset's folder: {@code folder}, or the one that the archive wraps everything in. */
    static Path unpack(Path archive, Path folder) throws IOException {
        Files.createDirectories(folder);
        try (var zip = new ZipFile(archive.toFile(), NAMES)) {
            for (ZipEntry entry : files(zip, Files.getFileStore(folder).getUsableSpace())) {
                extract(zip, entry, folder);
            }
        } catch (ZipException | EOFException e) {
            throw new BadInputException("The upload is not a readable zip archive: " + e.getMessage(), e);
        }
        try (Stream<Path> listing = Files.list(folder)) {
            List<Path> top = listing.filter(
                            path -> !path.getFileName().toString().startsWith("."))
                    .toList();
            boolean wrapped = top.size() == 1
                    && Files.isDirectory(top.getFirst())
                    && !SPLIT.matcher(top.getFirst().getFileName().toString()).matches();
            return wrapped ? top.getFirst() : folder;
        }
    }

    /** Checks the limits against the archive's directory, before a byte is written. */
    private static List<? extends ZipEntry> files(ZipFile zip, long freeBytes) {
        if (zip.size() > MOST_ENTRIES) {
            throw new BadInputException(
                    "The archive has %d entries; the limit is %d.".formatted(zip.size(), MOST_ENTRIES));
        }
        var files = zip.stream()
                .filter(entry -> !name(entry).endsWith("/") && !name(entry).startsWith("__MACOSX/"))
                .toList();
        double bytes = files.stream().mapToDouble(ZipEntry::getSize).sum();
        if (bytes > LARGEST_UNPACKED.toBytes()) {
            throw new BadInputException(
                    "The archive unpacks to more than %d GiB. Put the folder on the server and add it from there."
                            .formatted(LARGEST_UNPACKED.toGigabytes()));
        }
        if (bytes > freeBytes) {
            throw new BadInputException("The archive unpacks to %.0f bytes, and the server's disk has %d free."
                    .formatted(bytes, freeBytes));
        }
        return files;
    }

    private static void extract(ZipFile zip, ZipEntry entry, Path folder) throws IOException {
        try {
            Path target = folder.resolve(name(entry)).normalize();
            if (!target.startsWith(folder) || target.equals(folder)) {
                throw refused(entry, "lies outside the archive's folder");
            }
            if (target.getNameCount() - folder.getNameCount() > DEEPEST) {
                throw refused(entry, "is nested more than %d folders deep".formatted(DEEPEST));
            }
            Files.createDirectories(target.getParent());
            try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
                    OutputStream out = Files.newOutputStream(target, StandardOpenOption.CREATE_NEW)) {
                // One byte past the declared size is enough to catch an entry that understates it.
                if (StreamUtils.copyRange(in, out, 0, entry.getSize()) != entry.getSize()
                        || in.getChecksum().getValue() != entry.getCrc()) {
                    throw refused(entry, "is damaged");
                }
            }
        } catch (InvalidPathException | FileSystemException _) {
            throw refused(entry, "has a name that is used twice or that no file can have");
        }
    }

    /** PowerShell writes backslashes. */
    private static String name(ZipEntry entry) {
        return entry.getName().replace('\\', '/');
    }

    private static BadInputException refused(ZipEntry entry, String reason) {
        return new BadInputException("The entry '%s' %s. Make the archive again.".formatted(entry.getName(), reason));
    }
}
