package io.bifocal.cli.experiment;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Table;
import io.bifocal.cli.terminal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** An experiment as text. */
public final class Report {
    private Report() {}

    /** A score, or a dash where there is none. */
    public static String score(JsonNode value) {
        return value.isNumber() ? Text.score(value.asDouble()) : "-";
    }

    /** How far the ONNX file's outputs are from the trained model's. */
    public static String exportError(JsonNode experiment) {
        JsonNode error = experiment.path("export").path("maxAbsError");
        return error.isNumber() ? String.format(Locale.ROOT, "%.1e", error.asDouble()) : "-";
    }

    static String stages(JsonNode experiment) {
        var table = new Table("stage", "status", "progress", "time");
        for (JsonNode stage : experiment.path("stages")) {
            long total = stage.path("total").asLong(0);
            table.row(
                    stage.path("name").asString(),
                    stage.path("status").asString(),
                    total == 0 ? "" : Text.count(stage.path("done").asLong(0)) + "/" + Text.count(total),
                    Follower.elapsed(stage.path("startedAt"), stage.path("finishedAt"))
                            .orElse(""));
        }
        return table + "\n";
    }

    static String heading(JsonNode experiment) {
        String failure = experiment.path("error").asString("");
        return "Experiment %s, %s: %s\n%s\n"
                .formatted(
                        experiment.path("id").asString(),
                        experiment.path("name").asString(),
                        experiment.path("status").asString(),
                        failure.isEmpty() ? "" : failure + "\n");
    }

    static String results(Api api, JsonNode experiment) {
        return metrics(experiment) + robustness(experiment) + outputs(api, experiment) + notes(experiment);
    }

    static String notes(JsonNode experiment) {
        return experiment
                .path("notes")
                .valueStream()
                .map(note -> "Note     " + note.asString() + "\n")
                .collect(joining());
    }

    private static String metrics(JsonNode experiment) {
        JsonNode metrics = experiment.path("metrics");
        if (metrics.isEmpty()) {
            return "";
        }
        List<String> names = metrics.valueStream()
                .flatMap(scores -> scores.propertyNames().stream())
                .distinct()
                .toList();
        var header = new ArrayList<>(List.of("data"));
        header.addAll(names);
        var table = new Table(header);
        metrics.forEachEntry((data, scores) -> {
            var row = new ArrayList<>(List.of(label(experiment, data)));
            names.forEach(name -> row.add(score(scores.path(name))));
            table.row(row);
        });
        return table + "\n";
    }

    private static String robustness(JsonNode experiment) {
        if (experiment.path("robustness").isEmpty()) {
            return "";
        }
        String headline = experiment.path("headline").asString();
        var table = new Table("data", "test", headline);
        for (JsonNode result : experiment.path("robustness")) {
            String level = result.path(result.hasNonNull("scene") ? "scene" : "severity")
                    .asString();
            table.row(
                    label(experiment, result.path("data").asString()),
                    result.path("test").asString() + " " + level,
                    score(result.path("metrics").path(headline)));
        }
        return table + "\n";
    }

    private static String label(JsonNode experiment, String data) {
        boolean seen = experiment
                .path("onTrainingData")
                .valueStream()
                .anyMatch(key -> key.asString().equals(data));
        boolean choseTheEpoch = experiment
                .path("data")
                .valueStream()
                .anyMatch(use -> use.path("role").asString().equals("validate")
                        && use.path("label").asString().equals(data));
        return data + (seen ? " (on training data)" : choseTheEpoch ? " (validation data)" : "");
    }

    private static String outputs(Api api, JsonNode experiment) {
        var text = new StringBuilder();
        JsonNode start = experiment.path("initialWeights");
        if (start.hasNonNull("report")) {
            JsonNode report = start.path("report");
            text.append("From     %s: %d loaded, %d skipped, %d new\n"
                    .formatted(
                            start.path("source").asString(),
                            report.path("loaded").size(),
                            report.path("skipped").size(),
                            report.path("initialised").size()));
        }
        if (experiment.hasNonNull("bestEpoch")) {
            text.append("Epoch    %d, the best on the validation data\n"
                    .formatted(experiment.path("bestEpoch").asInt()));
        }
        if (experiment.hasNonNull("modelVersion")) {
            JsonNode version = experiment.path("modelVersion");
            text.append("Model    %s@%s\n"
                    .formatted(
                            version.path("name").asString(),
                            version.path("version").asString()));
        }
        if (experiment.hasNonNull("export")) {
            text.append("ONNX     differs from the trained model by at most %s\n".formatted(exportError(experiment)));
        }
        text.append("Console  %s\n".formatted(api.page(Experiments.path(experiment))));
        return text.toString();
    }
}
