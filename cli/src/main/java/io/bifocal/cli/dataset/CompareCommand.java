package io.bifocal.cli.dataset;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Text;
import java.io.IOException;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "compare", description = "Show what differs between two dataset versions.")
@SuppressWarnings("NullAway.Init")
final class CompareCommand extends Action {
    private static final int SHOWN = 10;

    @Parameters(index = "0", paramLabel = "FROM", description = "NAME@N, or NAME for the version added last.")
    private String from;

    @Parameters(index = "1", paramLabel = "TO", description = "Likewise, of the same dataset or another.")
    private String to;

    @Override
    protected Result run() throws IOException, InterruptedException {
        String route = VersionName.parse(to).route() + "/changes?since=" + VersionName.parse(from);
        JsonNode changes = Api.connect().get(route);
        return new Result(
                changes,
                "From %s to %s\nUnchanged samples: %s\n"
                                .formatted(
                                        changes.path("from").asString(),
                                        changes.path("to").asString(),
                                        Text.count(changes.path("unchanged").asLong()))
                        + section("Added classes", changes.path("addedClasses"), JsonNode::asString)
                        + section("Removed classes", changes.path("removedClasses"), JsonNode::asString)
                        + section("Added samples", changes.path("added"), JsonNode::asString)
                        + section("Removed samples", changes.path("removed"), JsonNode::asString)
                        + section("Changed samples", changes.path("changed"), CompareCommand::change));
    }

    private static String section(String title, JsonNode items, Function<JsonNode, String> line) {
        if (items.isEmpty()) {
            return "";
        }
        return title + ": " + Text.count(items.size()) + "\n"
                + items.valueStream()
                        .limit(SHOWN)
                        .map(item -> "  " + line.apply(item) + "\n")
                        .collect(joining())
                + (items.size() > SHOWN ? "  --json lists the rest.\n" : "");
    }

    private static String change(JsonNode change) {
        String before = change.path("from").asString();
        String after = change.path("to").asString();
        return (before.equals(after) ? before : before + " → " + after) + ": "
                + change.path("what").valueStream().map(JsonNode::asString).collect(joining(", "));
    }
}
