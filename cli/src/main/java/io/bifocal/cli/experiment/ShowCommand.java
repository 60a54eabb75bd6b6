package io.bifocal.cli.experiment;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Action;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "show", description = "Show an experiment's stages and scores.")
@SuppressWarnings("NullAway.Init")
public final class ShowCommand extends Action {
    @Parameters(paramLabel = "ID", description = "The experiment.")
    private String id;

    @Override
    protected Result run() throws IOException, InterruptedException {
        Api api = Api.connect();
        JsonNode experiment = api.get(Experiments.path(id));
        ObjectNode details = experiment.asObject().putObject("details");
        for (JsonNode split : api.get(Experiments.path(id) + "/details").path("items")) {
            details.set(split.path("data").asString(), split.path("details"));
        }
        return new Result(
                experiment,
                Report.heading(experiment) + Report.stages(experiment) + Report.results(api, experiment, details));
    }
}
