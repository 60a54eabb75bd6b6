package io.bifocal.cli.demo;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.api.Poller;
import io.bifocal.cli.dataset.Registration;
import io.bifocal.cli.experiment.ExperimentFile;
import io.bifocal.cli.experiment.Follower;
import io.bifocal.cli.experiment.Report;
import io.bifocal.cli.local.Build;
import io.bifocal.cli.local.Home;
import io.bifocal.cli.local.LocalStack;
import io.bifocal.cli.score.ScoreText;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Progress;
import io.bifocal.cli.terminal.Table;
import io.bifocal.data.Tasks;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.stack.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

@Command(name = "demo", description = "Take both models through every stage, on generated scenes.")
public final class DemoCommand extends Action {
    private static final long SEED = 1;
    private static final List<Part> PARTS = List.of(
            new Part("demo-ldfe.yaml", "detection", 128, 256, 48),
            new Part("demo-leaf-mamba.yaml", "saliency", 64, 256, 48));

    /** An example file and the scenes that it needs: their side in pixels, and how many in each split. */
    private record Part(String example, String task, int side, int train, int test) {
        String dataset() {
            return "demo-" + task;
        }

        void generate(Path scenes) {
            new SceneGenerator(Tasks.named(task), side, SEED).write(scenes.resolve(task), train, test);
        }
    }

    @Override
    protected Result run() throws IOException, InterruptedException {
        Home home = Home.fromEnvironment();
        Path scenes = Files.createTempDirectory(home.folder("uploads"), "demo-");
        try (var progress = Progress.onStandardError()) {
            Api api;
            try {
                api = prepare(scenes, progress);
            } finally {
                Folders.delete(scenes);
            }
            var queued = new ArrayList<JsonNode>();
            for (Part part : PARTS) {
                Path example = Build.checkout().resolve("examples").resolve(part.example());
                queued.add(ExperimentFile.read(example, List.of()).submit(api));
            }
            progress.line("Watch at " + console(api, home) + "\n");
            List<JsonNode> ended = new Follower(api, progress).follow(queued);
            return new Result(
                    Map.of("data", "generated", "url", api.page(""), "experiments", ended),
                    results(ended) + "\nOpen the console at " + console(api, home)
                            + (api.local() ? "\n`./bifocal down` stops the stack." : ""),
                    ended.stream().allMatch(Poller::succeeded));
        }
    }

    /** Generates the scenes while the stack starts, and registers them. */
    private static Api prepare(Path scenes, Progress progress) throws IOException, InterruptedException {
        var generation = CompletableFuture.runAsync(() -> PARTS.forEach(part -> part.generate(scenes)));
        Api api;
        try {
            api = Api.connectForNewWork();
        } finally {
            generation.join();
        }
        var registration = new Registration(api, progress);
        var imports = new ArrayList<JsonNode>();
        for (Part part : PARTS) {
            imports.add(registration.start(
                    part.dataset(), scenes.resolve(part.task()).toString(), null));
        }
        for (JsonNode started : imports) {
            JsonNode version = registration.await(started).path("version");
            progress.line("Generated %d scenes as the dataset %s"
                    .formatted(
                            version.path("samples").asInt(),
                            version.path("name").asString()));
        }
        return api;
    }

    private static String console(Api api, Home home) {
        return api.page("") + (api.local() ? "\n" + new LocalStack(home).howToSignIn() : "");
    }

    private static String results(List<JsonNode> experiments) {
        var table = new Table("id", "experiment", "metric", "all", "day", "night", "overexposure 5", "ONNX error");
        var failures = new StringBuilder();
        for (JsonNode run : experiments) {
            String metric = run.path("headline").asString();
            table.row(
                    run.path("id").asString(),
                    run.path("name").asString(),
                    metric,
                    ScoreText.score(run.path("metrics").findPath(metric)),
                    robustness(run, test -> test.path("scene").asString("").equals("day")),
                    robustness(run, test -> test.path("scene").asString("").equals("night")),
                    robustness(run, test -> test.path("severity").asInt(0) == 5),
                    Report.exportError(run));
            if (!Poller.succeeded(run)) {
                failures.append("\n%s %s. %s\n"
                        .formatted(
                                run.path("name").asString(),
                                run.path("status").asString(),
                                run.path("error").asString("")));
            }
        }
        return "\nScores on unseen generated scenes. They show that the models learn, not how they do on real data.\n\n"
                + table + failures;
    }

    private static String robustness(JsonNode run, Predicate<JsonNode> which) {
        JsonNode test =
                run.path("robustness").valueStream().filter(which).findFirst().orElse(MissingNode.getInstance());
        return ScoreText.score(test.path("metrics").path(run.path("headline").asString()));
    }
}
