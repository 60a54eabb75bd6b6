package io.bifocal.registry.artifact;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file in the store. */
public record Artifact(String sha256, long bytes) {
    static Artifact of(Path file) throws IOException {
        return new Artifact(Sha256.of(file), Files.size(file));
    }
}
