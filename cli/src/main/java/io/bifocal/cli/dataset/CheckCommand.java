package io.bifocal.cli.dataset;

import io.bifocal.cli.terminal.Action;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.report.DatasetReport;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(name = "check", description = "Read every file of a folder and report what is wrong. Needs no server.")
@SuppressWarnings("NullAway.Init")
final class CheckCommand extends Action {
    @Parameters(paramLabel = "DIR", description = "The dataset's folder.")
    private Path folder;

    @Override
    protected Result run() {
        DatasetReport report = DatasetReport.of(DatasetFolder.open(folder));
        JsonNode document = JsonMapper.shared().valueToTree(report);
        return new Result(document, Summary.of(document, document.path("problems")), report.samples() > 0);
    }
}
