package io.bifocal.data;

import io.bifocal.data.statistics.Resamples;
import java.util.List;
import java.util.Map;

/** A kind of problem: how its samples become batches and how a model's outputs are scored. */
public interface Task {
    /** {@code saliency} or {@code detection}. */
    String name();

    /** The metric that stands for the rest. Higher is better. */
    String headline();

    /** The figure, from what {@link #summarise} gave, by which the best epoch is chosen. Higher is better. */
    double fitness(Map<String, Double> metrics);

    /** The augmented samples at these indices, with their targets. */
    Batch trainingBatch(TrainingView view, int epoch, int[] indices);

    /** The one preprocessing that evaluation, prediction and export share. */
    Batch inputBatch(List<Sample> samples, int side);

    /** Scores what a model made of {@link #inputBatch}; each output holds this sample's values alone. */
    ImageScore score(Sample sample, int side, Map<String, float[]> outputs);

    /** Metrics over a set of images, as fractions. */
    Map<String, Double> summarise(List<ImageScore> scores);

    /** The same metrics with an interval and details. {@code classes} names the class ids, if the task has any. */
    Assessment assess(List<ImageScore> scores, List<String> classes);

    /** The headline metric of each resample of the images. */
    double[] resample(List<ImageScore> scores, Resamples resamples);
}
