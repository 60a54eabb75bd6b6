package io.bifocal.registry.experiment;

import java.time.Instant;
import java.util.Map;

/**
 * What one optimiser step reported.
 *
 * @param step counted from 1
 * @param epoch epochs done, with the fraction
 * @param values {@code loss}, its terms, and {@code learningRate}
 * @param validation the metrics on the validation data if this step ended an epoch, otherwise empty
 */
public record CurvePoint(
        int step, double epoch, Instant time, Map<String, Double> values, Map<String, Double> validation) {}
