package io.bifocal.cli.experiment;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.score.ScoreText;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "run", description = "Queue an experiment and follow it.")
@SuppressWarnings("NullAway.Init")
public final class RunCommand extends Action {
    @Parameters(paramLabel = "FILE", description = "The experiment file, in YAML or JSON.")
    private Path file;

    @Option(names = "--set", paramLabel = "key=value", description = "Override a key, such as training.epochs=5.")
    private List<String> overrides = new ArrayList<>();

    @Option(names = "--detach", description = "Return once it is queued.")
    private boolean detach;

    @Override
    protected Result run() throws IOException, InterruptedException {
        var experimentFile = ExperimentFile.read(file, overrides);
        Api api = Api.connectForNewWork();
        JsonNode experiment = experimentFile.submit(api);
        String id = experiment.path("id").asString();
        String queued = "Queued experiment %s: %s".formatted(id, api.page(Experiments.path(id))) + "\n"
                + ScoreText.notes(experiment);
        if (detach) {
            return new Result(experiment, queued);
        }
        System.err.printf(
                "%sCtrl-C leaves it running; `bifocal wait %s` follows it again.%n", Text.printable(queued), id);
        return WaitCommand.await(api, experiment);
    }
}
