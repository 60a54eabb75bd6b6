package io.bifocal.cli.experiment;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.score.ScoreText;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Table;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "compare", description = "Rank experiments that were tested on the same data.")
@SuppressWarnings("NullAway.Init")
public final class CompareCommand extends Action {
    @Parameters(paramLabel = "ID", arity = "2..*", description = "The experiments. The first is the baseline.")
    private List<String> ids;

    @Override
    protected Result run() throws IOException, InterruptedException {
        String query = ids.stream().map(id -> "id=" + Api.encode(id)).collect(joining("&"));
        JsonNode comparison = Api.connect().get("/comparison?" + query);
        var text = new StringBuilder();
        for (JsonNode split : comparison.path("splits")) {
            text.append("%s, %s\n".formatted(split.path("data").asString(), ScoreText.images(split)))
                    .append(table(comparison.path("headline").asString(), split.path("runs")))
                    .append('\n');
        }
        return new Result(comparison, text + ScoreText.notes(comparison));
    }

    private static Table table(String headline, JsonNode runs) {
        var table = new Table("rank", "id", "name", headline, "95% interval", "difference", "95% interval", "verdict");
        for (JsonNode run : runs) {
            JsonNode difference = run.path("difference");
            JsonNode interval = difference.path("interval");
            table.row(
                    run.hasNonNull("rank") ? run.path("rank").asString() : "-",
                    run.path("id").asString(),
                    run.path("name").asString() + Report.caveat(run),
                    ScoreText.score(run.path("score")),
                    ScoreText.range(run.path("interval")),
                    signed(difference.path("value")),
                    interval.isObject() ? signed(interval.path("low")) + " to " + signed(interval.path("high")) : "",
                    difference.path("verdict").asString("baseline"));
        }
        return table;
    }

    private static String signed(JsonNode value) {
        return value.isNumber() ? String.format(Locale.ROOT, "%+.3f", value.asDouble()) : "";
    }
}
