package io.bifocal.registry.artifact;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files named by their SHA-256. A file is there in full or not at all, whenever its writer dies. */
public sealed interface ArtifactStore permits FolderStore, BucketStore {
    /** Writes a file's content to the path it is given. */
    interface Content {
        void writeTo(Path file) throws IOException;
    }

    /** Where an artifact can be read now. The file must not be changed, and is absent if the store lacks it. */
    Path path(String sha256);

    Artifact write(Content content);

    /**
     * Stores one of many small files, unless the store has a sound copy. Nothing may refer to it until {@link #flush}
     * has returned.
     *
     * @param sha256 the digest of the content
     */
    Artifact put(String sha256, byte[] content);

    /** Makes all that was {@link #put} outlast a power cut. */
    void flush();

    /** Whether the file is there at its full size. This does not read it. */
    boolean has(Artifact artifact);

    /** Whether the file still has the content that it is named after. */
    boolean isSound(Artifact artifact);

    /** For a file that nothing refers to. */
    void delete(Artifact artifact);

    /**
     * Copies a file in, unless the store already has a sound copy.
     *
     * @throws IOException if the source cannot be read
     */
    default Artifact copy(Path source) throws IOException {
        Artifact artifact = Artifact.of(source);
        if (isSound(artifact)) {
            return artifact;
        }
        return write(draft -> {
            // Through a stream, so that the copy does not take on the source's permissions.
            try (InputStream in = Files.newInputStream(source)) {
                Files.copy(in, draft);
            }
        });
    }
}
