package io.bifocal.runtime.training;

import io.bifocal.runtime.Weights;

/** The epoch, counted from 1, whose weights have had the highest {@link io.bifocal.data.Task#fitness} in validation. */
public record BestEpoch(int epoch, double fitness, Weights weights) {}
