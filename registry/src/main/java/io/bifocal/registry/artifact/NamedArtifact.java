package io.bifocal.registry.artifact;

/** A file in the store, with the name that people know it by. */
public record NamedArtifact(String name, String sha256, long bytes) {
    public static NamedArtifact of(String name, Artifact artifact) {
        return new NamedArtifact(name, artifact.sha256(), artifact.bytes());
    }

    public Artifact artifact() {
        return new Artifact(sha256, bytes);
    }
}
