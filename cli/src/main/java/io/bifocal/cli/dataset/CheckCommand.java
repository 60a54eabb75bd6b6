package io.bifocal.cli.dataset;

import io.bifocal.cli.terminal.Action;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.report.DatasetReport;
import io.bifocal.data.report.Overlays;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(name = "check", description = "Read every file of a folder and report what is wrong. Needs no server.")
@SuppressWarnings("NullAway.Init")
final class CheckCommand extends Action {
    private static final int DRAWN = 20;

    @Parameters(paramLabel = "DIR", description = "The dataset's folder.")
    private Path folder;

    @Option(names = "--description", paramLabel = "FILE", description = "Use this file as the folder's dataset.yaml.")
    private @Nullable Path description;

    @Option(
            names = "--draw",
            paramLabel = "OUT",
            description = "Draw " + DRAWN + " samples of each split, with their labels, into this folder.")
    private @Nullable Path drawings;

    @Override
    protected Result run() throws IOException {
        Path file = description;
        DatasetFolder dataset = file == null
                ? DatasetFolder.open(folder)
                : DatasetFolder.open(
                        folder, UserFiles.in(file, () -> UserFiles.text(file, UserFiles.MAX_TEXT_MEGABYTES)));
        String drawn = drawings == null
                ? ""
                : "Drawn     %d samples in %s\n".formatted(Overlays.write(dataset, DRAWN, drawings), drawings);
        DatasetReport report = DatasetReport.of(dataset);
        JsonNode document = JsonMapper.shared().valueToTree(report);
        return new Result(document, Summary.of(document) + drawn, report.samples() > 0);
    }
}
