package io.bifocal.cli.dataset;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Action;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "show", description = "Show the report of a dataset version.")
@SuppressWarnings("NullAway.Init")
final class ShowCommand extends Action {
    @Parameters(paramLabel = "NAME[@N]", description = "With no number, the version added last.")
    private String reference;

    @Override
    protected Result run() throws IOException, InterruptedException {
        String route = VersionName.parse(reference).route();
        JsonNode made = Api.connect().get(route);
        JsonNode version = made.path("version");
        String stated = version.path("calibration")
                .propertyStream()
                .map(part -> part.getKey() + ": " + part.getValue().toString().replace("\"", ""))
                .collect(joining(", "));
        return new Result(
                made,
                "Dataset   %s\nDigest    %s\nSource    %s\n%s%s"
                        .formatted(
                                VersionName.of(version),
                                version.path("digest").asString(),
                                made.path("source").asString(),
                                stated.isEmpty() ? "" : "Stated    " + stated + "\n",
                                Summary.of(made.path("report"))));
    }
}
