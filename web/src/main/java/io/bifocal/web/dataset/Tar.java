package io.bifocal.web.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.bifocal.data.BadInputException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Reads a tar archive from a user. */
final class Tar {
    private static final int RECORD = 512;

    /** What may stand between two files. The library holds a header in memory, however long that claims to be. */
    private static final int LONGEST_HEADER = 1 << 20;

    private Tar() {}

    static void unpack(Path archive, boolean gzip, Unpacking target) throws IOException {
        try (InputStream file = new BufferedInputStream(Files.newInputStream(archive));
                var in = new Rationed(gzip ? new GZIPInputStream(file) : file);
                var tar = new TarArchiveInputStream(in, UTF_8.name())) {
            long endOfData = 0;
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                target.expect(1, (double) entry.getRealSize() + in.position - endOfData);
                in.limit = in.position + entry.getSize() + LONGEST_HEADER;
                extract(entry, tar, target);
                endOfData = in.position;
            }
            // To the very end, where gzip keeps its checksum.
            in.transferTo(OutputStream.nullOutputStream());
            if (in.position < endOfData + RECORD || in.position % RECORD != 0) {
                throw new EOFException("it is cut short");
            }
        } catch (IOException e) {
            throw new BadInputException(
                    "The upload is not a readable tar archive: " + requireNonNullElse(e.getMessage(), "it is cut short")
                            + ".",
                    e);
        }
    }

    private static void extract(TarArchiveEntry entry, InputStream content, Unpacking target) throws IOException {
        if (!entry.isCheckSumOK()) {
            throw Unpacking.refused(entry.getName(), "is damaged");
        }
        if (entry.isSymbolicLink() || entry.isLink()) {
            throw new BadInputException(
                    "The entry '%s' is a link. Make the archive with `tar --dereference --hard-dereference`."
                            .formatted(entry.getName()));
        }
        if (!entry.isDirectory()) {
            target.write(entry.getName(), entry.getRealSize(), content);
        }
    }

    private static final class Rationed extends ProxyInputStream {
        long position;
        long limit = LONGEST_HEADER;

        Rationed(InputStream in) {
            super(in);
        }

        @Override
        protected void afterRead(int bytes) throws IOException {
            position += Math.max(0, bytes);
            if (position > limit) {
                throw new IOException("it has a header of more than 1 MiB");
            }
        }

        @Override
        public boolean markSupported() {
            return false;
        }
    }
}
