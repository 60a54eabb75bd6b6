package io.bifocal.web;

import io.bifocal.data.Assessment;
import io.bifocal.data.ImageScore;
import io.bifocal.data.image.Calibration;
import io.bifocal.data.report.BoxSizes;
import io.bifocal.data.report.Counts;
import io.bifocal.data.statistics.Interval;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import io.bifocal.registry.dataset.StoredSample;
import io.bifocal.registry.dataset.VersionDrafts;
import io.bifocal.registry.experiment.Attempt;
import io.bifocal.registry.experiment.Attempts;
import io.bifocal.registry.experiment.Condition;
import io.bifocal.registry.experiment.CurvePoint;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Evaluations;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Experiments;
import io.bifocal.registry.experiment.Export;
import io.bifocal.registry.experiment.Findings;
import io.bifocal.registry.experiment.InitialWeights;
import io.bifocal.registry.experiment.Lifecycle;
import io.bifocal.registry.experiment.Outputs;
import io.bifocal.registry.experiment.Score;
import io.bifocal.registry.experiment.StageName;
import io.bifocal.registry.model.ModelVersions;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Writes made-up results to the registry as a worker does, so that a test can hold a run in any state. */
public record ScriptedWorker(Site site) {
    static final int STEPS = 200;
    static final String ONNX = "the bytes of an ONNX file";

    private record Details(List<Map<String, ?>> classes) {}

    /** Adds a detection dataset with the splits train and val. */
    void addDataset(String name) {
        addDataset(name, 2);
    }

    void addDataset(String name, int tests) {
        finishImport(
                site.bean(Submissions.class)
                        .addDataset(name, site.data.resolve(name).toString(), null)
                        .id(),
                tests);
    }

    public void finishImport(String id, DatasetImport.Problem... problems) {
        finishImport(id, 2, problems);
    }

    private void finishImport(String id, int tests, DatasetImport.Problem... problems) {
        List<StoredSample> samples = IntStream.range(0, 8 + tests)
                .mapToObj(n -> new StoredSample(
                        n < 8 ? "train" : "val",
                        "p" + n,
                        List.of(n % 2 == 0 ? "day" : "night"),
                        List.of(new Artifact("%064d".formatted(n), 1)),
                        "%064d".formatted(n),
                        3,
                        "p" + n,
                        ""))
                .toList();
        DatasetImport request = site.bean(DatasetImports.class).find(id).orElseThrow();
        var counts = new Counts(8, 24, 0, Map.of("person", 20L, "car", 4L), Map.of("day", 4));
        site.bean(VersionDrafts.class).add(samples);
        site.bean(VersionDrafts.class)
                .publish(
                        request,
                        new VersionDrafts.Kind(
                                "detection",
                                List.of("person", "car"),
                                List.of("rgb", "aux"),
                                new Calibration(null, List.of(7000.0, 9000.0), null)),
                        samples,
                        Map.of(
                                "problems",
                                problems,
                                "counts",
                                Map.of("train", counts),
                                "boxSizes",
                                new BoxSizes(1, 2, 3, 24),
                                "notes",
                                List.of("Made up.")));
    }

    /** Begins an attempt at training, which takes the run from one step to another. */
    Attempt train(String id, int from, int to) {
        boolean validates = !experiment(id).dataFor(DataUse.Role.VALIDATE).isEmpty();
        if (from == 0) {
            var report =
                    new InitialWeights.Report(List.of("stem.weight", "stem.bias"), List.of(), List.of("head.weight"));
            // This changes nothing in a run that starts from random weights.
            run(
                    id,
                    StageName.PREPARE,
                    attempt -> site.bean(Outputs.class).saveInitialWeights(attempt, store("first"), report));
        }
        Attempt attempt = begin(id, StageName.TRAIN);
        List<CurvePoint> points = IntStream.rangeClosed(from + 1, to)
                .mapToObj(step -> {
                    double loss = 1 + 40.0 / (step + 10) + 0.1 * Math.sin(step);
                    return new CurvePoint(
                            step,
                            step / 10.0,
                            Instant.now(),
                            Map.of("loss", loss, "box", loss / 3, "learningRate", 0.002 - step * 9e-6),
                            validates && step % 10 == 0 ? Map.of("map50", step / 250.0) : Map.of());
                })
                .toList();
        site.bean(Curves.class).append(attempt, points);
        attempt.progress(to, STEPS);
        return attempt;
    }

    void finish(Attempt training) {
        finish(training, 0.8);
    }

    void finish(Attempt training, double map50) {
        String id = training.experimentId();
        Outputs outputs = site.bean(Outputs.class);
        Integer bestEpoch = experiment(id).dataFor(DataUse.Role.VALIDATE).isEmpty() ? null : 20;
        training.succeed(() -> outputs.saveWeights(training, store("weights"), bestEpoch));
        run(id, StageName.EVALUATE, attempt -> score(attempt, Condition.CLEAN, map50));
        run(id, StageName.ROBUSTNESS, attempt -> {
            IntStream.of(1, 3, 5)
                    .forEach(severity ->
                            score(attempt, Condition.corrupted("overexposure", severity), 0.8 - 0.05 * severity));
            score(attempt, Condition.inScene("day"), 0.9);
            score(attempt, Condition.inScene("night"), 0.7);
        });
        Artifact onnx = store(ONNX);
        run(
                id,
                StageName.EXPORT,
                attempt -> outputs.saveExport(attempt, new Export(onnx.sha256(), onnx.bytes(), 2.5e-6, 0.8, 0.8, 2)));
        run(id, StageName.REGISTER, attempt -> site.bean(ModelVersions.class).register(attempt, "detector"));
        site.bean(Lifecycle.class).finish(id, Status.SUCCEEDED, null, null);
    }

    void fail(Attempt training, String error) {
        training.fail(error);
        site.bean(Lifecycle.class).finish(training.experimentId(), Status.FAILED, StageName.TRAIN, error);
    }

    private void run(String id, StageName stage, Consumer<Attempt> work) {
        Attempt attempt = begin(id, stage);
        attempt.succeed(() -> work.accept(attempt));
    }

    private Attempt begin(String id, StageName stage) {
        return site.bean(Attempts.class)
                .begin(id, stage, new Attempts.Worker("scripted", "no hardware", "test"))
                .orElseThrow();
    }

    private void score(Attempt attempt, Condition condition, double map50) {
        for (DataUse data : experiment(attempt.experimentId()).scoredData()) {
            var details =
                    new Details(List.of(Map.of("name", "person", "objects", 6, "metrics", Map.of("map50", map50))));
            var assessment = new Assessment(
                    Map.of("map", map50 / 2, "map50", map50), new Interval(map50 - 0.1, map50 + 0.1), details);
            // Each image has one object, which the better runs find.
            ImageScore image = ImageScore.fromJson("""
                    {"format":"detection/1","classes":[{"id":0,"objects":1,"confidences":[0.9],"hits":[%d]}]}""".formatted(Math.round(map50)));
            var paper = condition.equals(Condition.CLEAN) ? new Score.Paper("Table 9", Map.of("map", 0.456)) : null;
            site.bean(Evaluations.class)
                    .save(
                            attempt,
                            new Findings(
                                    data, condition, Collections.nCopies(data.samples(), image), assessment, paper));
        }
    }

    private Experiment experiment(String id) {
        return site.bean(Experiments.class).find(id).orElseThrow();
    }

    private Artifact store(String content) {
        return site.bean(ArtifactStore.class).write(file -> Files.writeString(file, content));
    }
}
