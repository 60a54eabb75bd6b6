package io.bifocal.cli.dataset;

import io.bifocal.cli.terminal.Action;
import io.bifocal.data.BadInputException;
import io.bifocal.data.Tasks;
import io.bifocal.data.scene.SceneGenerator;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "generate",
        description = "Write a dataset of generated day and night scenes. Needs no server.",
        showDefaultValues = true)
@SuppressWarnings("NullAway.Init")
final class GenerateCommand extends Action {
    @Parameters(index = "0", paramLabel = "TASK", description = "saliency or detection.")
    private String task;

    @Parameters(index = "1", paramLabel = "DIR", description = "A new or empty folder.")
    private Path folder;

    @Option(names = "--train", paramLabel = "N", description = "Scenes in the split train.")
    private int train = 256;

    @Option(names = "--test", paramLabel = "N", description = "Scenes in the split test.")
    private int test = 64;

    @Option(names = "--size", paramLabel = "PIXELS", description = "The side of each image.")
    private int size = 128;

    @Option(names = "--seed", paramLabel = "N", description = "The same seed gives the same files.")
    private long seed = 1;

    @Override
    protected Result run() {
        if (train < 1 || test < 0) {
            throw new BadInputException("--train must be at least 1, and --test at least 0.");
        }
        new SceneGenerator(Tasks.named(task), size, seed).write(folder, train, test);
        return new Result(
                Map.of(
                        "task",
                        task,
                        "folder",
                        folder.toAbsolutePath().toString(),
                        "splits",
                        Map.of("train", train, "test", test)),
                "Generated %d training and %d test scenes in %s".formatted(train, test, folder));
    }
}
