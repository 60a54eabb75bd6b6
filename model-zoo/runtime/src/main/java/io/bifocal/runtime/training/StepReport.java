package io.bifocal.runtime.training;

import java.util.Map;

/**
 * One update.
 *
 * @param step counts from 1
 * @param epoch how many epochs are now done, with the fraction
 * @param losses {@code loss} and its terms, averaged over the update's images
 * @param validation the metrics on the validation samples if this update ended an epoch, otherwise empty
 */
public record StepReport(
        int step, double epoch, double learningRate, Map<String, Double> losses, Map<String, Double> validation) {}
