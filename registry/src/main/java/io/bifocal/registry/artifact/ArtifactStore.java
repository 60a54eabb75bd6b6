package io.bifocal.registry.artifact;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Pattern;

/** A folder of files named by their SHA-256. A file is there in full or not at all, whenever its writer dies. */
public final class ArtifactStore {
    /** Writes a file's content to the path it is given. */
    public interface Content {
        void writeTo(Path file) throws IOException;
    }

    private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");
    /** No live writer leaves its file untouched for this long. */
    private static final Duration ABANDONED = Duration.ofHours(6);

    private final Path files;
    private final Path incoming;

    public ArtifactStore(Path root) {
        files = root.toAbsolutePath().resolve("sha256");
        incoming = root.toAbsolutePath().resolve("incoming");
        try {
            Files.createDirectories(incoming);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot use " + root + " as the artifact store: " + e, e);
        }
        removeAbandoned();
    }

    /** Where an artifact can be read. The file must not be changed. */
    public Path path(String sha256) {
        if (!DIGEST.matcher(sha256).matches()) {
            throw new IllegalArgumentException("Not a SHA-256 digest: " + sha256);
        }
        return files.resolve(sha256.substring(0, 2)).resolve(sha256);
    }

    public Artifact write(Content content) {
        Path draft = incoming.resolve(UUID.randomUUID().toString());
        try {
            content.writeTo(draft);
            var artifact = new Artifact(Sha256.of(draft), Files.size(draft));
            Path target = path(artifact.sha256());
            flush(draft);
            Path folder = Files.createDirectories(requireNonNull(target.getParent()));
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            flush(folder);
            return artifact;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write to the artifact store in " + files.getParent() + ": " + e, e);
        } finally {
            draft.toFile().delete();
        }
    }

    /**
     * Copies a file in, unless the store already has a sound copy.
     *
     * @throws IOException if the source cannot be read
     */
    public Artifact copy(Path source) throws IOException {
        var artifact = new Artifact(Sha256.of(source), Files.size(source));
        if (has(artifact) && Files.mismatch(source, path(artifact.sha256())) == -1) {
            return artifact;
        }
        return write(draft -> {
            // Through a stream, so that the copy does not take on the source's permissions.
            try (InputStream in = Files.newInputStream(source)) {
                Files.copy(in, draft);
            }
        });
    }

    /** Whether the file is there at its full size. This does not read it. */
    public boolean has(Artifact artifact) {
        Path file = path(artifact.sha256());
        return Files.isRegularFile(file) && file.toFile().length() == artifact.bytes();
    }

    /** Whether the file still has the content that it is named after. */
    public boolean isSound(Artifact artifact) {
        try {
            return Sha256.of(path(artifact.sha256())).equals(artifact.sha256());
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A file that cannot be removed stays; nothing refers to it. */
    public void delete(Artifact artifact) {
        path(artifact.sha256()).toFile().delete();
    }

    private void removeAbandoned() {
        long limit = Instant.now().minus(ABANDONED).toEpochMilli();
        for (var draft : requireNonNull(incoming.toFile().listFiles(file -> file.lastModified() < limit))) {
            draft.delete();
        }
    }

    private static void flush(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
