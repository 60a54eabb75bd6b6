package io.bifocal.cli.dataset;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Progress;
import io.bifocal.data.files.UserFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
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

    @Option(names = "--description", paramLabel = "FILE", description = "Use this file as the source's dataset.yaml.")
    private @Nullable Path description;

    @Override
    protected Result run() throws IOException, InterruptedException {

        Path file = description;
        String yaml =
                file == null ? null : UserFiles.in(file, () -> UserFiles.text(file, UserFiles.MAX_TEXT_MEGABYTES));
        Registration.requireSource(source);
        try (var progress = Progress.onStandardError()) {
            var registration = new Registration(Api.connectForNewWork(), progress);
            JsonNode added;
            try {
                added = registration.await(registration.start(name, source, yaml));
            } catch (IOException failed) {
                // To tell bad input from failed work. Opening it beforehand would cost every large dataset seconds.
                Registration.requireDataset(source, yaml);
                throw failed;
            }
            JsonNode version = added.path("version");
            return new Result(
                    added,
                    "Dataset   %s@%s%s\n%s"
                            .formatted(
                                    name,
                                    version.path("version").asString(),
                                    added.path("newVersion").asBoolean() ? "" : " (already held these files)",
                                    Summary.of(added.path("report"))));
        }
    }
}
