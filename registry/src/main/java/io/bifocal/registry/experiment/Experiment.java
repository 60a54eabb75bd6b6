package io.bifocal.registry.experiment;

import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.NamedArtifact;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of an experiment, apart from its curves and per-image results.
 *
 * @param headline the metric that stands for the rest
 * @param notes what a reader of the results should know
 * @param step optimiser steps taken, of {@code steps}; both 0 until training has begun
 * @param loss at the latest step
 * @param bestEpoch the epoch whose weights validation chose; with no validation data, the last weights are used
 * @param metrics by the label of each split scored
 * @param onTrainingData the labels whose scores were made, in part or whole, on training images
 * @param scores the same metrics, with all else that is known of them
 * @param hardware where it trained; likewise {@code codeVersion}
 * @param source the experiment file as submitted, with its overrides applied
 * @param spec the experiment file with every default filled in and every dataset pinned
 */
public record Experiment(
        String id,
        String name,
        String model,
        String preset,
        String task,
        String headline,
        Status status,
        @Nullable String error,
        List<String> notes,
        long step,
        long steps,
        @Nullable Double loss,
        @Nullable Integer bestEpoch,
        @Nullable InitialWeights initialWeights,
        @Nullable String weightsSha256,
        Map<String, Map<String, Double>> metrics,
        List<String> onTrainingData,
        List<Score> scores,
        List<Score> robustness,
        @Nullable Export export,
        @Nullable Registered modelVersion,
        List<Stage> stages,
        List<DataUse> data,
        List<NamedArtifact> artifacts,
        @Nullable MlflowRun mlflow,
        @Nullable String hardware,
        @Nullable String codeVersion,
        String submittedBy,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        String source,
        Map<String, Object> spec) {

    public static final String SPEC = "experiment.yaml";
    public static final String WEIGHTS = "weights.safetensors";
    public static final String ONNX = "model.onnx";

    public record Registered(String name, int version) {}

    /** MLflow shows it at {@code /#/experiments/EXPERIMENT_ID/runs/RUN_ID}. */
    public record MlflowRun(String experimentId, String runId) {}

    public Optional<NamedArtifact> artifact(String artifactName) {
        return artifacts.stream()
                .filter(artifact -> artifact.name().equals(artifactName))
                .findFirst();
    }

    public Stage stage(StageName stageName) {
        return stages.stream()
                .filter(stage -> stage.name() == stageName)
                .findFirst()
                .orElseThrow();
    }

    public List<DataUse> trainingData() {
        return dataFor(DataUse.Role.TRAIN);
    }

    public List<DataUse> dataFor(DataUse.Role role) {
        return data.stream().filter(use -> use.role() == role).toList();
    }

    public List<DataUse> scoredData() {
        return data.stream().filter(use -> use.role() != DataUse.Role.TRAIN).toList();
    }
}
