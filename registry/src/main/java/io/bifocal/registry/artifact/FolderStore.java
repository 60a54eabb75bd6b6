package io.bifocal.registry.artifact;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An artifact store in a folder. */
public final class FolderStore implements ArtifactStore {
    private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");

    /** No live writer leaves its file untouched for this long. */
    private static final Duration ABANDONED = Duration.ofHours(6);

    private final Path root;
    private final Path incoming;

    public FolderStore(Path root) {
        this.root = root.toAbsolutePath();
        incoming = this.root.resolve("incoming");
        try {
            Files.createDirectories(incoming);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot use " + root + " as the artifact store: " + e, e);
        }
        removeAbandoned();
    }

    /** An artifact's place, in a folder or a bucket. */
    static String name(String sha256) {
        if (!DIGEST.matcher(sha256).matches()) {
            throw new IllegalArgumentException("Not a SHA-256 digest: " + sha256);
        }
        return "sha256/" + sha256.substring(0, 2) + "/" + sha256;
    }

    @Override
    public Path path(String sha256) {
        return root.resolve(name(sha256));
    }

    @Override
    public Artifact write(Content content) {
        return withDraft(draft -> {
            content.writeTo(draft);
            Artifact artifact = Artifact.of(draft);
            Sync.file(draft);
            Sync.file(place(draft, artifact.sha256()));
            return artifact;
        });
    }

    @Override
    public Artifact put(String sha256, byte[] content) {
        var artifact = new Artifact(sha256, content.length);
        return withDraft(draft -> {
            if (!has(artifact) || !Arrays.equals(Files.readAllBytes(path(sha256)), content)) {
                place(Files.write(draft, content), sha256);
            }
            return artifact;
        });
    }

    @Override
    public void flush() {
        Sync.fileSystem(incoming);
    }

    @Override
    public boolean has(Artifact artifact) {
        File file = path(artifact.sha256()).toFile();
        return file.length() == artifact.bytes() && file.isFile();
    }

    @Override
    public boolean isSound(Artifact artifact) {
        try {
            return Sha256.of(path(artifact.sha256())).equals(artifact.sha256());
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void delete(Artifact artifact) {
        path(artifact.sha256()).toFile().delete();
    }

    interface Drafting<T> {
        T use(Path draft) throws IOException;
    }

    /** Lends a path for a new file, which is removed afterwards unless it has been placed. */
    <T> T withDraft(Drafting<T> work) {
        Path draft = incoming.resolve(UUID.randomUUID().toString());
        try {
            return work.use(draft);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write to the artifact store in " + root + ": " + e, e);
        } finally {
            draft.toFile().delete();
        }
    }

    /** Gives a draft its name in one step, and returns the folder that it went to. */
    Path place(Path draft, String sha256) throws IOException {
        Path target = path(sha256);
        Path folder = requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        return folder;
    }

    /** Other programs may add and remove files meanwhile. */
    Stream<File> files() {
        return children(root.resolve("sha256").toFile()).flatMap(FolderStore::children);
    }

    private static Stream<File> children(File folder) {
        File[] files = folder.listFiles();
        return files == null ? Stream.empty() : Stream.of(files);
    }

    private void removeAbandoned() {
        long limit = Instant.now().minus(ABANDONED).toEpochMilli();
        children(incoming.toFile())
                .filter(draft -> draft.lastModified() < limit)
                .forEach(File::delete);
    }
}
