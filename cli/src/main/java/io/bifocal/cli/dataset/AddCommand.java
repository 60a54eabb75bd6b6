package io.bifocal.cli.dataset;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Progress;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "add", description = "Register a folder, an archive or an S3 prefix as a version of a dataset.")
@SuppressWarnings("NullAway.Init")
final class AddCommand extends Action {
    @Parameters(index = "0", paramLabel = "NAME", description = "The name that experiment files will use.")
    private String name;

    @Parameters(
            index = "1",
            paramLabel = "SOURCE",
            description = "The dataset's folder, a .zip, .tar or .tar.gz of it, or s3://BUCKET/FOLDER.")
    private String source;

    @Override
    protected Result run() throws IOException, InterruptedException {

        // A mistyped path is refused here, before a stack starts or the wrong folder is uploaded.
        Registration.requireUsable(source, null);
        try (var progress = Progress.onStandardError()) {
            var registration = new Registration(Api.connectForNewWork(), progress);
            JsonNode added = registration.await(registration.start(name, source, null));
            JsonNode version = added.path("version");
            return new Result(
                    added,
                    "Dataset   %s@%s%s\n%s"
                            .formatted(
                                    name,
                                    version.path("version").asString(),
                                    added.path("newVersion").asBoolean() ? "" : " (already held these files)",
                                    Summary.of(added.path("report"), added.path("problems"))));
        }
    }
}
