package io.bifocal.registry.mlflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bifocal.registry.Database;
import io.bifocal.registry.Status;
import io.bifocal.registry.experiment.CurvePoint;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Export;
import io.bifocal.registry.experiment.InitialWeights;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An experiment in MLflow's terms. The same experiment always gives the same entities, so sending twice adds nothing.
 */
final class Entities {
    record Pair(String key, String value) {}

    record Metric(String key, double value, long timestamp, long step) {}

    static final String ID_TAG = "bifocal.id";

    private static final int MAX_VALUE = 6000;
    private static final int MAX_DIGEST = 36;

    private Entities() {}

    /** The resolved experiment file, with dotted keys. */
    static List<Pair> parameters(Experiment experiment) {
        return flatten("", experiment.spec()).toList();
    }

    static List<Pair> tags(Experiment experiment) {
        var tags = new LinkedHashMap<String, @Nullable String>();
        tags.put(ID_TAG, experiment.id());
        tags.put("mlflow.user", experiment.submittedBy());
        tags.put("mlflow.source.name", "bifocal");
        tags.put("mlflow.source.type", "JOB");
        tags.put("bifocal.hardware", experiment.hardware());
        tags.put("bifocal.codeVersion", experiment.codeVersion());
        tags.put("bifocal.weightsSha256", experiment.weightsSha256());
        InitialWeights start = experiment.initialWeights();
        tags.put("bifocal.initialWeightsSha256", start == null ? null : start.sha256());
        tags.put("bifocal.bestEpoch", Objects.toString(experiment.bestEpoch(), null));
        tags.put("mlflow.note.content", experiment.notes().isEmpty() ? null : String.join("\n\n", experiment.notes()));
        tags.put("bifocal.error", experiment.error());
        return tags.entrySet().stream()
                .flatMap(tag -> Stream.ofNullable(tag.getValue()).map(value -> pair(tag.getKey(), value)))
                .toList();
    }

    static String status(Status status) {
        return switch (status) {
            case QUEUED, PAUSED -> "SCHEDULED";
            case RUNNING -> "RUNNING";
            case SUCCEEDED -> "FINISHED";
            case FAILED -> "FAILED";
            case CANCELLED, SKIPPED -> "KILLED";
        };
    }

    static List<Map<String, ?>> datasets(Experiment experiment) {
        return experiment.data().stream()
                .<Map<String, ?>>map(data -> Map.of(
                        "tags",
                                List.of(new Pair(
                                        "mlflow.data.context", data.role().toString())),
                        "dataset",
                                Map.of(
                                        "name", data.reference(),
                                        "digest", data.digest().substring(0, MAX_DIGEST),
                                        "source_type", "bifocal",
                                        "source", Database.json(Map.of("uri", "dataset:" + data.reference())),
                                        "profile", Database.json(Map.of("num_rows", data.samples())))))
                .toList();
    }

    static List<Metric> curves(List<CurvePoint> points) {
        return points.stream()
                .flatMap(point -> Stream.concat(
                        metrics("train", point.values(), point.time(), point.step()),
                        metrics("validation", point.validation(), point.time(), point.step())))
                .toList();
    }

    /** A corruption's severity is the step, so that MLflow draws the score against it. */
    static List<Metric> scores(Experiment experiment) {
        Instant time = experiment.createdAt();
        Stream<Metric> clean = experiment.metrics().entrySet().stream()
                .flatMap(split -> metrics(prefix(experiment, split.getKey()), split.getValue(), time, 0));
        Stream<Metric> stressed = experiment.robustness().stream().flatMap(score -> {
            String scene = score.scene();
            String test = score.test() + (scene == null ? "" : "/" + keyPart(scene));
            return metrics(
                    prefix(experiment, score.data()) + "/" + test,
                    score.metrics(),
                    time,
                    requireNonNullElse(score.severity(), 0));
        });
        return Stream.concat(clean, stressed).toList();
    }

    static List<Metric> export(Experiment experiment) {
        Export export = requireNonNull(experiment.export());
        return metrics("export", Map.of("maxAbsError", export.maxAbsError()), experiment.createdAt(), 0)
                .toList();
    }

    /** The file that makes MLflow see a folder as an ONNX model. */
    static String modelFile(String runId) {
        return """
                artifact_path: model
                run_id: "%s"
                flavors:
                  onnx:
                    data: %2$s
                    providers: [CPUExecutionProvider]
                  python_function:
                    loader_module: mlflow.onnx
                    data: %2$s
                """.formatted(runId, Experiment.ONNX);
    }

    private static String prefix(Experiment experiment, String label) {
        String key = Arrays.stream(label.replace("@", " v").split("/"))
                .map(Entities::keyPart)
                .collect(Collectors.joining("/"));
        return experiment.onTrainingData().contains(label) ? key + " on training data" : key;
    }

    /** MLflow refuses keys with other characters, and keys that read as relative paths. */
    private static String keyPart(String text) {
        return text.replaceAll("[^\\p{L}\\p{Nd} ._-]|^\\.", "_");
    }

    private static Stream<Metric> metrics(String prefix, Map<String, Double> values, Instant time, long step) {
        return values.entrySet().stream()
                .map(value -> new Metric(
                        prefix + "/" + keyPart(value.getKey()), value.getValue(), time.toEpochMilli(), step));
    }

    private static Stream<Pair> flatten(String prefix, Map<?, ?> section) {
        return section.entrySet().stream()
                .flatMap(entry -> entry.getValue() instanceof Map<?, ?> inner
                        ? flatten(prefix + entry.getKey() + ".", inner)
                        : Stream.of(pair(prefix + entry.getKey(), String.valueOf(entry.getValue()))));
    }

    private static Pair pair(String key, String value) {
        return new Pair(key, value.substring(0, Math.min(value.length(), MAX_VALUE)));
    }
}
