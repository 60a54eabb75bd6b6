package io.bifocal.registry.model;

/** A trained model under its name. Its experiment holds its files and all that made it. */
public record ModelVersion(String name, int version, String experimentId) {}
