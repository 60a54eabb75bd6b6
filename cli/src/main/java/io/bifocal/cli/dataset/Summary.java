package io.bifocal.cli.dataset;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.terminal.Text;
import tools.jackson.databind.JsonNode;

/** What a folder's report and a dataset version have in common, as text. */
final class Summary {
    private static final int PROBLEMS_SHOWN = 20;

    private Summary() {}

    static String of(JsonNode dataset, JsonNode problems) {
        var text = new StringBuilder();
        String splits = dataset.path("splits")
                .propertyStream()
                .map(split -> split.getKey() + " " + Text.count(split.getValue().asLong()))
                .collect(joining(", "));
        text.append("Task      %s\n".formatted(dataset.path("task").asString()));
        text.append("Samples   %s (%s)\n"
                .formatted(Text.count(dataset.path("samples").asLong()), splits));
        if (!dataset.path("classes").isEmpty()) {
            text.append("Classes   %s\n"
                    .formatted(dataset.path("classes")
                            .valueStream()
                            .map(JsonNode::asString)
                            .collect(joining(", "))));
        }
        if (dataset.path("objects").asLong(0) > 0) {
            text.append("Objects   %s\n"
                    .formatted(Text.count(dataset.path("objects").asLong())));
        }
        text.append("Problems  %s\n".formatted(problems.isEmpty() ? "none" : Text.count(problems.size())));
        problems.valueStream()
                .limit(PROBLEMS_SHOWN)
                .forEach(problem -> text.append("  %s: %s\n"
                        .formatted(
                                problem.path("file").asString(),
                                problem.path("message").asString())));
        if (problems.size() > PROBLEMS_SHOWN) {
            text.append("  --json lists the rest.\n");
        }
        return text.toString();
    }
}
