package io.bifocal.cli.experiment;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.api.Poller;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Progress;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "wait", description = "Follow an experiment to its end.")
@SuppressWarnings("NullAway.Init")
public final class WaitCommand extends Action {
    @Parameters(paramLabel = "ID", description = "The experiment.")
    private String id;

    @Override
    protected Result run() throws IOException, InterruptedException {
        Api api = Api.connect();
        return await(api, api.get(Experiments.path(id)));
    }

    static Result await(Api api, JsonNode experiment) throws IOException, InterruptedException {
        try (var progress = Progress.onStandardError()) {
            JsonNode ended =
                    new Follower(api, progress).follow(List.of(experiment)).getFirst();
            return new Result(
                    ended, "\n" + Report.heading(ended) + Report.results(api, ended), Poller.succeeded(ended));
        }
    }
}
