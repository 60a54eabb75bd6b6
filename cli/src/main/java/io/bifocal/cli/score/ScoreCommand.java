package io.bifocal.cli.score;

import io.bifocal.cli.terminal.Action;
import io.bifocal.data.Assessment;
import io.bifocal.data.ScoredFiles;
import io.bifocal.data.Task;
import io.bifocal.data.Tasks;
import io.bifocal.data.detection.DetectionFiles;
import io.bifocal.data.saliency.SaliencyFiles;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "score",
        description = "Score anyone's saliency maps or detections. Needs no server.",
        synopsisSubcommandLabel = "TASK",
        subcommands = {ScoreCommand.Saliency.class, ScoreCommand.Detection.class})
@SuppressWarnings("NullAway.Init")
public final class ScoreCommand {
    @Command(name = "saliency", description = "Score saliency maps against masks, as PySODMetrics does.")
    static final class Saliency extends Action {
        @Parameters(index = "0", paramLabel = "PREDICTIONS", description = "A folder with a map for every mask.")
        private Path predictions;

        @Parameters(index = "1", paramLabel = "MASKS", description = "A folder of masks, white on black.")
        private Path masks;

        @Override
        protected Result run() {
            return result(Tasks.SALIENCY, SaliencyFiles.score(predictions, masks));
        }
    }

    @Command(name = "detection", description = "Score COCO results against COCO labels, as pycocotools does.")
    static final class Detection extends Action {
        @Parameters(
                index = "0",
                paramLabel = "RESULTS.json",
                description = "A list of image_id, category_id, bbox and score.")
        private Path results;

        @Parameters(index = "1", paramLabel = "TRUTH.json", description = "The labels.")
        private Path truth;

        @Option(names = "--ignore-regions", description = "Treat labels with `ignore` set as crowds, as KAIST does.")
        private boolean ignoreRegions;

        @Option(names = "--known-categories", description = "Leave out results of categories that the labels lack.")
        private boolean knownCategories;

        @Override
        protected Result run() {
            var options = new DetectionFiles.Options(ignoreRegions, knownCategories);
            return result(Tasks.DETECTION, DetectionFiles.score(results, truth, options));
        }
    }

    private static Action.Result result(Task task, ScoredFiles scored) {
        var json = JsonMapper.shared();
        Assessment assessment = scored.assessment();
        ObjectNode metrics = json.valueToTree(assessment.metrics());
        ObjectNode document = metrics.deepCopy().put("images", scored.images()).put("headline", task.headline());
        document.set("interval", json.valueToTree(assessment.interval()));
        document.setAll(json.<ObjectNode>valueToTree(assessment.details()));
        document.set("notes", json.valueToTree(scored.notes()));
        String summary = ScoreText.summary(task.headline(), metrics, document);
        return new Action.Result(document, summary + ScoreText.details(document) + ScoreText.notes(document));
    }
}
