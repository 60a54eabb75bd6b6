package io.bifocal.registry.artifact;

/** A file in the store. */
public record Artifact(String sha256, long bytes) {}
