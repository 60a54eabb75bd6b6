package io.bifocal.cli.score;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.terminal.Table;
import io.bifocal.cli.terminal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Scores as text, whether of files or of an experiment. */
public final class ScoreText {
    private static final int METRICS_A_ROW = 9;
    private static final int MAX_MATRIX = 12;
    private static final List<String> OF_A_CLASS =
            List.of("map", "map50", "map75", "ar100", "precision", "recall", "f1", "missRate");

    private ScoreText() {}

    /** A score, or a dash where there is none. */
    public static String score(JsonNode value) {
        return value.isNumber() ? Text.score(value.asDouble()) : "-";
    }

    public static String range(JsonNode interval) {
        return interval.has("low") ? score(interval.path("low")) + " to " + score(interval.path("high")) : "";
    }

    public static String images(JsonNode scored) {
        long count = scored.path("images").asLong();
        return Text.count(count) + (count == 1 ? " image" : " images");
    }

    /** @param scored holds the {@code interval} and the number of {@code images} */
    public static String summary(String headline, JsonNode metrics, JsonNode scored) {
        String range = range(scored.path("interval"));
        return "%s %s%s, on %s\n\n%s"
                .formatted(
                        headline,
                        score(metrics.path(headline)),
                        range.isEmpty() ? "" : " (95% interval " + range + ")",
                        images(scored),
                        metrics(metrics));
    }

    /** Names above values, in rows that fit a terminal. */
    private static String metrics(JsonNode metrics) {
        return metrics.propertyNames().stream()
                .gather(Gatherers.windowFixed(METRICS_A_ROW))
                .map(names -> new Table(names)
                                .row(names.stream()
                                        .map(name -> score(metrics.path(name)))
                                        .toList()) + "\n")
                .collect(joining());
    }

    /** The classes and the confusion matrix, where the task has them. */
    public static String details(JsonNode details) {
        if (details.path("classes").isEmpty()) {
            return "";
        }
        var table = new Table(Stream.concat(Stream.of("class", "objects"), OF_A_CLASS.stream())
                .toList());
        for (JsonNode one : details.path("classes")) {
            var row = new ArrayList<>(List.of(
                    one.path("name").asString(), Text.count(one.path("objects").asLong())));
            OF_A_CLASS.forEach(name -> row.add(score(one.path("metrics").path(name))));
            table.row(row);
        }
        return table + "Precision, recall and F1 are at confidence " + score(details.path("confidence")) + ".\n\n"
                + confusion(details.path("confusion"));
    }

    public static String notes(JsonNode document) {
        return document.path("notes")
                .valueStream()
                .map(note -> "Note     " + note.asString() + "\n")
                .collect(joining());
    }

    private static String confusion(JsonNode cells) {
        List<String> names = Stream.of("truth", "predicted")
                .flatMap(side -> cells.valueStream()
                        .filter(cell -> cell.hasNonNull(side))
                        .map(cell -> cell.path(side).asString()))
                .distinct()
                .toList();
        if (names.size() > MAX_MATRIX) {
            return "";
        }
        long[][] counts = new long[names.size() + 1][names.size() + 1];
        for (JsonNode cell : cells) {
            counts[place(cell.path("truth"), names)][place(cell.path("predicted"), names)] +=
                    cell.path("count").asLong();
        }
        var header = new ArrayList<>(List.of("taken for"));
        header.addAll(names);
        header.add("nothing");
        var table = new Table(header);
        for (int truth = 0; truth < counts.length; truth++) {
            var row = new ArrayList<>(List.of(header.get(truth + 1)));
            for (long count : counts[truth]) {
                row.add(Text.count(count));
            }
            table.row(row);
        }
        return table + "\n";
    }

    private static int place(JsonNode name, List<String> names) {
        return name.isString() ? names.indexOf(name.asString()) : names.size();
    }
}
