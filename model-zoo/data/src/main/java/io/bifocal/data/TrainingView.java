package io.bifocal.data;

/** The training samples as one run sees them. With an epoch and a sample's index, this fixes every random choice. */
public record TrainingView(Samples samples, int side, Augmentation augmentation, int epochs, long seed) {}
