package io.bifocal.web.dataset;

import io.bifocal.data.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Reads a zip archive from a user. */
final class Zip {
    /** The format's encoding for names that are not marked as UTF-8. */
    private static final Charset NAMES = Charset.forName("IBM437");

    private Zip() {}

    static void unpack(Path archive, Unpacking target) throws IOException {
        try (var zip = new ZipFile(archive.toFile(), NAMES)) {
            target.expect(
                    zip.size(), zip.stream().mapToDouble(ZipEntry::getSize).sum());
            for (ZipEntry entry : zip.stream().filter(Zip::isFile).toList()) {
                try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                    target.write(entry.getName(), entry.getSize(), in);
                    if (in.getChecksum().getValue() != entry.getCrc()) {
                        throw Unpacking.refused(entry.getName(), "is damaged");
                    }
                }
            }
        } catch (ZipException | EOFException e) {
            throw new BadInputException("The upload is not a readable zip archive: " + e.getMessage(), e);
        }
    }

    private static boolean isFile(ZipEntry entry) {
        return !entry.isDirectory() && !entry.getName().endsWith("\\");
    }
}
