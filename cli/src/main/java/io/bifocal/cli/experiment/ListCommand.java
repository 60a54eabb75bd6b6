package io.bifocal.cli.experiment;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.score.ScoreText;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Table;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "list", description = "List experiments, newest first.")
public final class ListCommand extends Action {
    @Option(names = "--limit", paramLabel = "N", description = "How many to list, up to 500 (default: 50).")
    private int limit = 50;

    @Option(names = "--after", paramLabel = "NEXT", description = "Continue a list that was cut short.")
    private @Nullable String after;

    @Override
    protected Result run() throws IOException, InterruptedException {
        JsonNode page =
                Api.connect().get("/experiments?limit=" + limit + (after == null ? "" : "&after=" + Api.encode(after)));
        if (page.path("items").isEmpty()) {
            return new Result(page, "No experiments. `bifocal run FILE` queues one.");
        }
        var time = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm").withZone(ZoneId.systemDefault());
        var table = new Table("id", "name", "model", "trained on", "status", "score", "created");
        for (JsonNode item : page.path("items")) {
            table.row(
                    item.path("id").asString(),
                    item.path("name").asString(),
                    item.path("model").asString() + " " + item.path("preset").asString(),
                    item.path("trainedOn").valueStream().map(JsonNode::asString).collect(joining(", ")),
                    item.path("status").asString(),
                    score(item),
                    time.format(Instant.parse(item.path("createdAt").asString())));
        }
        String more = page.hasNonNull("next")
                ? "\nFor older ones, add --after " + page.path("next").asString()
                : "";
        return new Result(page, table + more);
    }

    private static String score(JsonNode item) {
        if (!item.hasNonNull("score")) {
            return "";
        }
        return item.path("headline").asString() + " " + ScoreText.score(item.path("score")) + Report.caveat(item);
    }
}
