package io.bifocal.cli.experiment;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.score.ScoreText;
import io.bifocal.cli.terminal.Table;
import io.bifocal.cli.terminal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** An experiment as text. */
public final class Report {
    private Report() {}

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
        return results(api, experiment, MissingNode.getInstance());
    }

    /** @param details by the label of each split */
    static String results(Api api, JsonNode experiment, JsonNode details) {
        var text = new StringBuilder();
        for (JsonNode score : experiment.path("scores")) {
            String data = score.path("data").asString();
            int alike = score.path("nearDuplicates").asInt(0);
            text.append(data + caveat(score)
                            + (alike == 0 ? "" : " (near duplicates of training images: " + Text.count(alike) + ")")
                            + ": ")
                    .append(ScoreText.summary(experiment.path("headline").asString(), score.path("metrics"), score))
                    .append(paper(score))
                    .append(ScoreText.details(details.path(data)));
        }
        return text + robustness(experiment) + outputs(api, experiment) + ScoreText.notes(experiment);
    }

    /** Why a score flatters the model, if it does. */
    static String caveat(JsonNode score) {
        if (score.path("onTrainingData").asBoolean(false)) {
            return " (on training data)";
        }
        return score.path("onValidationData").asBoolean(false) ? " (validation data)" : "";
    }

    private static String paper(JsonNode score) {
        JsonNode paper = score.path("paper");
        if (!paper.isObject()) {
            return "";
        }
        var header = new ArrayList<>(List.of(""));
        var ours = new ArrayList<>(List.of("this run"));
        var theirs =
                new ArrayList<>(List.of("the paper (" + paper.path("source").asString() + ")"));
        paper.path("metrics").forEachEntry((name, value) -> {
            header.add(name);
            ours.add(ScoreText.score(score.path("metrics").path(name)));
            theirs.add(ScoreText.score(value));
        });
        return new Table(header).row(ours).row(theirs) + "\n";
    }

    private static String robustness(JsonNode experiment) {
        if (experiment.path("robustness").isEmpty()) {
            return "";
        }
        String headline = experiment.path("headline").asString();
        var table = new Table("data", "test", headline, "95% interval", "retained");
        for (JsonNode result : experiment.path("robustness")) {
            String level = result.path(result.hasNonNull("scene") ? "scene" : "severity")
                    .asString();
            table.row(
                    result.path("data").asString() + caveat(result),
                    result.path("test").asString() + " " + level,
                    ScoreText.score(result.path("metrics").path(headline)),
                    ScoreText.range(result.path("interval")),
                    ScoreText.score(result.path("retained")));
        }
        return table + "\n";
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
