package io.bifocal.cli.dataset;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.bifocal.cli.terminal.Table;
import io.bifocal.cli.terminal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A dataset's report as text. Whatever the document lacks is left out. */
final class Summary {
    private static final int SHOWN_OF_EACH_KIND = 5;

    private final StringBuilder text = new StringBuilder();

    private Summary() {}

    static String of(JsonNode report) {

        var summary = new Summary();
        summary.overview(report);
        summary.counts(report.path("counts"));
        report.path("notes").forEach(note -> summary.line("Note", note.asString()));
        summary.problems(report.path("problems"));
        return summary.text.toString();
    }

    private void overview(JsonNode report) {
        String layout = report.path("layout").asString("");
        line("Layout", layout.equals("folders") ? "" : layout);
        line("Task", report.path("task").asString());
        line("Sensors", list(report.path("sensors")));
        String splits = report.path("splits")
                .propertyStream()
                .map(split -> split.getKey() + " " + count(split.getValue()))
                .collect(joining(", ", " (", ")"));
        line("Samples", count(report.path("samples")) + (report.path("splits").isEmpty() ? "" : splits));
        line("Classes", list(report.path("classes")));
        JsonNode sizes = report.path("boxSizes");
        if (report.path("objects").asLong(0) > 0) {
            String bySize = " (%s under 16² pixels, %s under 32², %s under 96², %s larger)"
                    .formatted(
                            count(sizes.path("tiny")),
                            count(sizes.path("small")),
                            count(sizes.path("medium")),
                            count(sizes.path("large")));
            line("Objects", count(report.path("objects")) + (sizes.isObject() ? bySize : ""));
        }
        JsonNode depth = report.path("depth");
        if (depth.isObject()) {
            String verdict = depth.hasNonNull("near")
                    ? "near seems " + depth.path("near").asString()
                    : "polarity unclear";
            line(
                    "Depth",
                    "%s (brighter in %s samples, darker in %s)"
                            .formatted(verdict, count(depth.path("brighter")), count(depth.path("darker"))));
        }
    }

    /** A column for each split, and a row for each class and scene. */
    private void counts(JsonNode splits) {
        Map<String, Function<JsonNode, JsonNode>> rows = new LinkedHashMap<>();
        splits.forEach(split -> split.path("classes")
                .propertyNames()
                .forEach(name -> rows.put(name, counts -> counts.path("classes").path(name))));
        if (splits.valueStream().anyMatch(split -> split.path("ignored").asLong(0) > 0)) {
            rows.put("(ignored boxes)", counts -> counts.path("ignored"));
        }
        splits.forEach(split -> split.path("scenes")
                .propertyNames()
                .forEach(name -> rows.put(
                        "scene " + name, counts -> counts.path("scenes").path(name))));
        if (!rows.isEmpty()) {
            var table = new Table(with("", List.copyOf(splits.propertyNames())));
            rows.forEach((name, cell) -> table.row(with(
                    name, splits.valueStream().map(cell).map(Summary::count).toList())));
            text.append('\n').append(table.toString().indent(2)).append('\n');
        }
    }

    private void problems(JsonNode problems) {
        line("Problems", problems.isEmpty() ? "none" : Text.count(problems.size()));
        problems.valueStream()
                .collect(groupingBy(
                        problem -> problem.path("kind").asString("problem"), LinkedHashMap::new, Collectors.toList()))
                .forEach((kind, ofKind) -> {
                    text.append("  %s: %s\n".formatted(kind, Text.count(ofKind.size())));
                    ofKind.stream()
                            .limit(SHOWN_OF_EACH_KIND)
                            .forEach(problem -> text.append("    %s: %s\n"
                                    .formatted(
                                            problem.path("file").asString(),
                                            problem.path("message").asString())));
                    if (ofKind.size() > SHOWN_OF_EACH_KIND) {
                        text.append("    --json lists the rest.\n");
                    }
                });
    }

    private void line(String label, String value) {
        if (!value.isEmpty()) {
            text.append("%-10s%s\n".formatted(label, value));
        }
    }

    private static List<String> with(String first, List<String> rest) {
        List<String> cells = new ArrayList<>(rest);
        cells.addFirst(first);
        return cells;
    }

    private static String list(JsonNode values) {
        return values.valueStream().map(JsonNode::asString).collect(joining(", "));
    }

    private static String count(JsonNode number) {
        return Text.count(number.asLong(0));
    }
}
