package io.bifocal.workers;

import static io.bifocal.workers.Installation.add;
import static io.bifocal.workers.Installation.bean;
import static io.bifocal.workers.Installation.ended;
import static io.bifocal.workers.Installation.eventually;
import static io.bifocal.workers.Installation.experiment;
import static io.bifocal.workers.Installation.scenes;
import static io.bifocal.workers.Installation.submit;
import static io.bifocal.workers.Installation.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.data.Tasks;
import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.InitialWeights;
import io.bifocal.registry.experiment.StageName;
import io.bifocal.registry.weights.WeightFiles;
import io.bifocal.runtime.Weights;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FirstWeightsTest {
    private static final String FILE = """
            model: {name: ldfe, preset: nano}
            data: {train: yards/train, test: []}
            training: {epochs: 1, imageSize: 64, batchSize: 2}
            export: {onnx: false}
            """;

    private static Experiment parent;

    @BeforeAll
    static void trainAParent() {
        add("yards", scenes("yards", Tasks.DETECTION, 20, 2, 1));
        parent = succeeded(submit(FILE, "name=parent"));
    }

    @Test
    void aRunStartsFromARegisteredModelWithANewClassList() throws IOException {
        Path folder = scenes("more classes", Tasks.DETECTION, 21, 2, 1);
        Files.writeString(folder.resolve("classes.txt"), "\nwheelbarrow\n", StandardOpenOption.APPEND);
        add("more", folder);

        Experiment child = succeeded(submit(
                FILE, "weights=model:parent", "data.train=more", "training.seed=7", "training.learningRate=1e-12"));

        InitialWeights start = child.initialWeights();
        assertThat(start.parentId()).isEqualTo(parent.id());
        assertThat(start.sha256()).isEqualTo(parent.weightsSha256());
        assertThat(start.report().initialised())
                .isNotEmpty()
                .hasSizeLessThan(start.report().loaded().size() / 10);
        String filter = start.report().loaded().stream()
                .filter(name -> weights(parent, name).length > 1000)
                .findFirst()
                .orElseThrow();
        assertThat(weights(child, filter)).containsExactly(weights(parent, filter), within(1e-6f));
    }

    @Test
    void anUploadedCopyOfARunsWeightsIsNotTestedOnThatRunsTrainingImages() {
        add("fields", scenes("fields", Tasks.DETECTION, 22, 2, 1));
        String uploaded = bean(WeightFiles.class)
                .add(parent.artifact(Experiment.WEIGHTS).orElseThrow().artifact());

        assertThatThrownBy(() -> submit(FILE, "weights=" + uploaded, "data.train=fields", "data.test=yards/train"))
                .hasMessageContaining("are also in yards@1/train");
    }

    @Test
    void norAreThatRunsWeightsWhenTheyComeByAPathOrADownload() throws IOException {
        add("meadows", scenes("meadows", Tasks.DETECTION, 23, 2, 1));
        byte[] content = Files.readAllBytes(bean(ArtifactStore.class).path(parent.weightsSha256()));
        Path copy = Files.write(Installation.DATA.resolve("copy.safetensors"), content);
        Installation.HUB.createContext("/lab/published/resolve/main/model.safetensors", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, content.length);
                exchange.getResponseBody().write(content);
            }
        });
        String data = "data={train: meadows, test: yards/train}";

        for (String weights : List.of(copy.toString(), "hf:lab/published")) {
            assertThat(ended(submit(FILE, "weights=" + weights, data)).error()).contains("are also in yards@1/train");
        }
        String allowed = submit(FILE, "weights=" + copy, data, "data.allowOverlap=true", "pools.train=nobody");
        eventually(() -> experiment(allowed).stage(StageName.PREPARE).status(), Status::finished);
        assertThat(experiment(allowed).onTrainingData()).containsExactly("yards/train");
        assertThat(experiment(allowed).initialWeights().parentId()).isEqualTo(parent.id());
    }

    @Test
    void aDownloadThatBreaksOffIsRetriedAndThenNeverRepeated() throws IOException {
        byte[] content = Files.readAllBytes(bean(ArtifactStore.class).path(parent.weightsSha256()));
        var requests = new AtomicInteger();
        Installation.HUB.createContext("/lab/yard/resolve/main/model.safetensors", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, content.length);
                exchange.getResponseBody().write(content, 0, requests.incrementAndGet() == 1 ? 1000 : content.length);
            }
        });

        List<String> ids =
                List.of(prepared("hf:lab/yard"), prepared("hf:lab/yard"), prepared("sha256:" + parent.weightsSha256()));

        assertThat(ids).allMatch(id -> experiment(id).initialWeights().sha256().equals(parent.weightsSha256()));
        assertThat(requests).hasValue(2);
    }

    @Test
    void weightsThatCannotBeUsedFailBeforeTraining() throws IOException {
        Path text = Files.writeString(Installation.DATA.resolve("notes.pt"), "These are no weights at all.");

        assertThat(ended(submit(FILE, "weights=hf:lab/missing")).error()).contains("has no public file");
        Experiment failed = ended(submit(FILE, "weights=" + text));
        assertThat(failed.error()).startsWith("weights: ").doesNotContain("artifacts");
        assertThat(failed.stage(StageName.PREPARE).attempts()).hasSize(1);
    }

    /** No worker serves its pool, so it goes no further. */
    private static String prepared(String weights) {
        String id = submit(FILE, "weights=" + weights, "pools.train=nobody");
        assertThat(eventually(() -> experiment(id).stage(StageName.PREPARE).status(), Status::finished))
                .isEqualTo(Status.SUCCEEDED);
        return id;
    }

    private static float[] weights(Experiment experiment, String name) {
        return Weights.read(bean(ArtifactStore.class).path(experiment.weightsSha256()))
                .arrays()
                .get(name)
                .values();
    }
}
