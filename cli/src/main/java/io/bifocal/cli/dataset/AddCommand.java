package io.bifocal.cli.dataset;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Progress;
import io.bifocal.data.dataset.DatasetFolder;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "add", description = "Register a folder as a version of a dataset. A remote server gets a copy.")
@SuppressWarnings("NullAway.Init")
final class AddCommand extends Action {
    @Parameters(index = "0", paramLabel = "NAME", description = "The name that experiment files will use.")
    private String name;

    @Parameters(index = "1", paramLabel = "DIR", description = "The dataset's folder.")
    private Path folder;

    @Override
    protected Result run() throws IOException, InterruptedException {
        // A mistyped path is refused here, before a stack starts or the wrong folder is uploaded.
        DatasetFolder.open(folder);
        try (var progress = Progress.onStandardError()) {
            var registration = new Registration(Api.connectForNewWork(), progress);
            JsonNode added = registration.await(registration.start(name, folder));
            JsonNode version = added.path("version");
            return new Result(
                    added,
                    "Dataset   %s@%s%s\n%s"
                            .formatted(
                                    name,
                                    version.path("version").asString(),
                                    added.path("newVersion").asBoolean() ? "" : " (already held these files)",
                                    Summary.of(version, added.path("problems"))));
        }
    }
}
