package io.bifocal.workers;

import static io.bifocal.workers.Installation.add;
import static io.bifocal.workers.Installation.bean;
import static io.bifocal.workers.Installation.count;
import static io.bifocal.workers.Installation.ended;
import static io.bifocal.workers.Installation.eventually;
import static io.bifocal.workers.Installation.experiment;
import static io.bifocal.workers.Installation.scenes;
import static io.bifocal.workers.Installation.startFront;
import static io.bifocal.workers.Installation.submit;
import static io.bifocal.workers.Installation.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.data.Samples;
import io.bifocal.data.Tasks;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.fixture.Services;
import io.bifocal.registry.Database;
import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.experiment.CurvePoint;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.registry.experiment.Evaluations;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Outbox;
import io.bifocal.registry.experiment.Score;
import io.bifocal.registry.experiment.StageName;
import io.bifocal.runtime.Evaluation;
import io.bifocal.runtime.onnx.OnnxPredictor;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ExperimentTest {
    private static final String DETECTION = """
            name: Streets at night
            model: {name: ldfe, preset: nano}
            data: {train: streets}
            training: {epochs: 2, imageSize: 64, batchSize: 4}
            """;

    private static Experiment detection;

    @BeforeAll
    static void runOnGeneratedScenes() {
        add("streets", scenes("streets", Tasks.DETECTION, 1, 8, 6));
        detection = succeeded(submit(DETECTION));
    }

    @Test
    void aFileWithDefaultsGoesThroughEveryStageOnce() {
        assertThat(detection.stages()).hasSize(6).allSatisfy(stage -> {
            assertThat(stage.status()).isEqualTo(Status.SUCCEEDED);
            assertThat(stage.attempts()).hasSize(1);
        });
        assertThat(detection.step()).isEqualTo(4);
        assertThat(detection.metrics()).containsOnlyKeys("streets/test");
        assertThat(detection.scores())
                .singleElement()
                .extracting(Score::interval)
                .isNotNull();
        assertThat(bean(Evaluations.class).details(detection.id()).getFirst().details())
                .containsKeys("classes", "confusion");
        assertThat(detection.onTrainingData()).isEmpty();
        assertThat(detection.modelVersion()).isEqualTo(new Experiment.Registered("Streets-at-night", 1));
        assertThat(detection.hardware()).isNotBlank();
        assertThat(bean(Curves.class).read(detection.id(), 100))
                .extracting(CurvePoint::step)
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void robustnessCoversEverySeverityAndScene() {
        assertThat(detection.robustness())
                .filteredOn(score -> score.test().equals("overexposure"))
                .extracting(Score::severity)
                .containsExactly(1, 2, 3, 4, 5);
        List<Score> scenes = detection.robustness().stream()
                .filter(score -> score.scene() != null)
                .toList();
        assertThat(scenes).extracting(Score::scene).containsExactly("day", "night");
        assertThat(scenes.stream().mapToInt(Score::images).sum()).isEqualTo(6);
    }

    /** On saliency, because a detector this briefly trained scores zero whatever its file holds. */
    @Test
    void theStoredFileGivesTheStoredScoresOnTheSourceFolderAndSaysHowTheSensorWasRead() throws IOException {
        Path folder = scenes("figures", Tasks.SALIENCY, 7, 2, 2);
        Files.writeString(
                folder.resolve("dataset.yaml"),
                "{near: dark, range: [10, 200], homography: [[1, 0, 2], [0, 1, 0], [0, 0, 1]]}");
        add("figures", folder);
        Experiment run = succeeded(submit("""
                model: {name: leaf-mamba, preset: nano}
                data: {train: figures}
                training: {epochs: 2, imageSize: 64, batchSize: 2}
                robustness: {overexposure: none, scenes: false}
                """));

        assertThat(bean(ArtifactStore.class).path(run.export().sha256()))
                .content(StandardCharsets.ISO_8859_1)
                .contains("{\"near\":\"dark\",\"range\":[10.0,200.0],\"homography\":[1.0,0.0,2.0,");
        Samples test = DatasetFolder.open(folder).samples("test");
        try (var exported =
                new OnnxPredictor(bean(ArtifactStore.class).path(run.export().sha256()))) {
            Map<String, Double> metrics =
                    Tasks.SALIENCY.summarise(Evaluation.run(exported, Tasks.SALIENCY, test, _ -> {}));
            assertThat(metrics.get("s"))
                    .isGreaterThan(0.01)
                    .isCloseTo(run.metrics().get("figures/test").get("s"), within(1e-3));
        }
    }

    @Test
    void itsJsonHasTheKeysThatScriptsRelyOn() {
        JsonNode json = JsonMapper.shared().valueToTree(detection);
        assertThat(json.get("status").asString()).isEqualTo("succeeded");
        assertThat(json.get("weightsSha256").asString()).hasSize(64);
        assertThat(json.at("/metrics/streets~1test").propertyNames()).contains("map", "map50", "map75");
        assertThat(json.at("/robustness/0").propertyNames())
                .contains("test", "severity", "metrics")
                .doesNotContain("scene");
        assertThat(json.at("/export/maxAbsError").isNumber()).isTrue();
    }

    @Test
    void validationChoosesTheEpochAndStopsTheRunEarly() {
        add("shapes", scenes("shapes", Tasks.SALIENCY, 6, 2, 2));
        // With so large a rate the score cannot keep rising.
        Experiment run = succeeded(submit("""
            model: {name: leaf-mamba, preset: nano}
            data: {train: shapes/train, validate: shapes/test}
            training: {epochs: 50, patience: 1, imageSize: 64, batchSize: 2, learningRate: 0.02}
            robustness: {overexposure: none, scenes: false}
            export: {onnx: false}
            """));

        List<CurvePoint> epochs = bean(Curves.class).read(run.id(), 100);
        assertThat(epochs).hasSize(run.bestEpoch() + 1).hasSizeLessThan(50);
        assertThat(run.step()).isEqualTo(epochs.size());
        assertThat(run.metrics().get("shapes/test"))
                .isEqualTo(epochs.get(run.bestEpoch() - 1).validation())
                .isNotEqualTo(epochs.getLast().validation());
    }

    @Test
    void aDivergedLossFailsAtOnceAndSaysWhatToTry() {
        Experiment failed = ended(submit(
                DETECTION,
                "training.learningRate=1000",
                "training.optimizer={method: sgd, weightDecay: 1, clipNorm: 0}",
                "training.warmup={epochs: 0, batches: 0}",
                "training.epochs=20"));

        assertThat(failed.status()).isEqualTo(Status.FAILED);
        assertThat(failed.error()).startsWith("Training diverged").contains("training.learningRate");
        assertThat(failed.stage(StageName.TRAIN).status()).isEqualTo(Status.FAILED);
        assertThat(failed.stage(StageName.TRAIN).attempts()).hasSize(1);
        assertThat(failed.stage(StageName.EXPORT).status()).isEqualTo(Status.CANCELLED);
    }

    @Test
    void mlflowCatchesUpAfterAnOutage() throws IOException {
        add("objects", scenes("objects", Tasks.SALIENCY, 2, 4, 2));
        String id;
        try (var _ = startFront("--bifocal.mlflow.url=" + Services.mlflow())) {
            try (var _ = Services.mlflowOutage()) {
                id = succeeded(submit("""
                        model: {name: leaf-mamba, preset: nano}
                        data: {train: objects/train, test: [objects/test, objects/train], allowOverlap: true}
                        training: {epochs: 2, imageSize: 64, batchSize: 2}
                        robustness: {overexposure: [2, 5]}
                        """)).id();
                assertThat(experiment(id).mlflow()).isNull();
            }
            eventually(() -> count("mlflow_outbox"), waiting -> waiting == 0);
            // As if every answer had been lost.
            bean(Database.class).update("update mlflow_run set step = 0");
            Stream.of(Outbox.Topic.values()).forEach(topic -> bean(Outbox.class).add(id, topic));
            eventually(() -> count("mlflow_outbox"), waiting -> waiting == 0);
        }

        Experiment saliency = experiment(id);
        String runId = saliency.mlflow().runId();
        JsonNode run = mlflow("runs/get?run_id=" + runId).get("run");
        assertThat(run.at("/info/status").asString()).isEqualTo("FINISHED");
        assertThat(pairs(run.at("/data/params")))
                .containsEntry("model.name", "leaf-mamba")
                .containsEntry("training.epochs", "2");
        assertThat(pairs(run.at("/data/tags"))).containsEntry("bifocal.weightsSha256", saliency.weightsSha256());
        assertThat(pairs(run.at("/data/metrics")))
                .containsEntry(
                        "objects/test/s",
                        saliency.metrics().get("objects/test").get("s").toString())
                .containsKey("objects/train on training data/s");
        assertThat(run.at("/inputs/dataset_inputs").findValuesAsString("name"))
                .contains("objects@1/train", "objects@1/test");
        assertThat(steps(runId, "train/loss")).containsExactlyInAnyOrder("1", "2", "3", "4");
        assertThat(steps(runId, "objects/test/overexposure/s")).containsExactlyInAnyOrder("2", "5");
        assertThat(mlflow("artifacts/list?path=model&run_id=" + runId).findValuesAsString("path"))
                .containsExactlyInAnyOrder("model/MLmodel", "model/model.onnx", "model/weights.safetensors");
        assertThat(mlflow("model-versions/search").findValuesAsString("run_id")).containsOnlyOnce(runId);
    }

    private static List<String> steps(String runId, String metric) throws IOException {
        return mlflow("metrics/get-history?max_results=100&run_id=" + runId + "&metric_key=" + metric)
                .findValuesAsString("step");
    }

    private static Map<String, String> pairs(JsonNode list) {
        return list.valueStream()
                .collect(Collectors.toMap(
                        pair -> pair.get("key").asString(),
                        pair -> pair.get("value").asString()));
    }

    private static JsonNode mlflow(String call) throws IOException {
        try (InputStream answer = URI.create(Services.mlflow() + "/api/2.0/mlflow/" + call)
                .toURL()
                .openStream()) {
            return JsonMapper.shared().readTree(answer);
        }
    }
}
