package io.bifocal.cli.dataset;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Table;
import io.bifocal.cli.terminal.Text;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashSet;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(name = "list", description = "List every version of every dataset.")
final class ListCommand extends Action {
    private static final int DIGITS_SHOWN = 12;

    @Override
    protected Result run() throws IOException, InterruptedException {
        JsonNode versions = Api.connect().get("/datasets");
        var table = new Table("VERSION", "TASK", "SAMPLES", "SPLITS", "DIGEST", "MADE", "");
        var names = new HashSet<String>();
        for (JsonNode version : versions.path("items")) {
            table.row(
                    VersionName.of(version).toString(),
                    version.path("task").asString(),
                    Text.count(version.path("samples").asLong()),
                    String.join(", ", version.path("splits").propertyNames()),
                    version.path("digest").asString().substring(0, DIGITS_SHOWN),
                    LocalDate.ofInstant(Instant.parse(version.path("createdAt").asString()), ZoneId.systemDefault())
                            .toString(),
                    names.add(version.path("name").asString()) ? "current" : "");
        }
        return new Result(
                versions,
                names.isEmpty() ? "No datasets yet. Add one with `bifocal dataset add NAME DIR`." : table.toString());
    }
}
