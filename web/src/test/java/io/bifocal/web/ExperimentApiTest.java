package io.bifocal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.web.Site.Answer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExperimentApiTest {
    private static final String FILE = """
            {"model": {"name": "ldfe", "preset": "nano"}, "data": {"train": "street/train"}, "name": "50% & a=b+c"}""";

    private static final Site SITE = Site.shared();
    private static final ScriptedWorker WORKER = new ScriptedWorker(SITE);

    @BeforeAll
    static void addData() {
        WORKER.addDataset("street");
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/yaml", "application/json", "application/x-www-form-urlencoded"})
    void queuesTheFileWithItsOverridesWhateverItIsLabelled(String type) {
        String override = URLEncoder.encode("robustness.overexposure=[1,3]", UTF_8);

        Answer answer = SITE.post("/experiments?set=" + override, type, FILE.getBytes(UTF_8));

        assertThat(answer.status()).isEqualTo(201);
        assertThat(answer.header("Location")).isEqualTo("/api/v1/experiments/" + answer.text("/id"));
        assertThat(answer.text("/status")).isEqualTo("queued");
        assertThat(answer.text("/name")).isEqualTo("50% & a=b+c");
        assertThat(answer.json().at("/spec/robustness/overexposure")).hasToString("[1,3]");
    }

    @Test
    void aFinishedRunHasTheKeysThatScriptsRelyOn() {
        Answer run = SITE.get("/experiments/" + finishedRun());

        assertThat(run.text("/status")).isEqualTo("succeeded");
        assertThat(run.text("/step")).isEqualTo("200");
        assertThat(run.text("/weightsSha256")).hasSize(64);
        assertThat(run.text("/metrics/street~1val/map50")).isEqualTo("0.8");
        assertThat(run.text("/robustness/0/test")).isEqualTo("overexposure");
        assertThat(run.json().at("/robustness/0/retained").doubleValue()).isEqualTo(0.75 / 0.8);
        assertThat(run.text("/scores/0/interval/high")).isEqualTo("0.9");
        assertThat(run.text("/robustness/0/severity")).isEqualTo("1");
        assertThat(run.text("/robustness/4/scene")).isEqualTo("night");
        assertThat(run.text("/robustness/4/metrics/map50")).isEqualTo("0.7");
        assertThat(run.json().at("/export/maxAbsError").doubleValue()).isEqualTo(2.5e-6);
    }

    @Test
    void servesCurvesAndFilesInWholeOrInPart() {
        String run = "/experiments/" + finishedRun();
        String file = run + "/artifacts/model.onnx";

        assertThat(SITE.get(run + "/curves").json().get("items")).hasSize(ScriptedWorker.STEPS);
        assertThat(SITE.get(file).response().body()).isEqualTo(ScriptedWorker.ONNX);
        assertThat(SITE.get(file).header("Content-Disposition")).isEqualTo("attachment; filename=\"model.onnx\"");
        assertThat(Site.send(SITE.api(file).header("Range", "bytes=4-8"))
                        .response()
                        .body())
                .isEqualTo("bytes");
        SITE.get(run + "/artifacts/other.onnx").isProblem(404, "other.onnx");
    }

    @Test
    void aPageStaysTheSameWhileExperimentsAreAdded() {
        String older = submit(FILE).text("/id");
        String newer = submit(FILE).text("/id");

        Answer first = SITE.get("/experiments?limit=1");
        submit(FILE);

        assertThat(first.text("/items/0/id")).isEqualTo(newer);
        assertThat(SITE.get("/experiments?limit=1&after=" + first.text("/next")).text("/items/0/id"))
                .isEqualTo(older);
    }

    @Test
    void aBadFileIsRefusedWithItsCause() {
        submit("").isProblem(400, "model is required");
        submit("model: [").isProblem(400, "line");
        submit("[".repeat(50_000)).isProblem(400, "The experiment file");
        submit(FILE.replace("preset", "presett")).isProblem(400, "Did you mean model.preset?");
        SITE.post("/experiments?set=epochs", "application/yaml", FILE.getBytes(UTF_8))
                .isProblem(400, "not an override");
    }

    @Test
    void aBodyPastTheLimitIsRefusedWhetherOrNotItStatesItsLength() {
        byte[] body = new byte[256 * 1024 + 1];

        SITE.post("/experiments", "application/yaml", body).isProblem(413, "262144 bytes");
        Site.send(SITE.api("/experiments").POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))))
                .isProblem(413, "262144 bytes");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            /experiments?limit=0,           400, limit must be from 1 to 500
            /experiments?limit=many,        400, not a valid limit
            /experiments?after=unknown,     400, an earlier page
            /experiments?after=%00,         400, request
            /experiments?after=%ff,         400, decoding failed
            /experiments/unknown,           404, no experiment 'unknown'
            /experiments/unknown/curves,    404, no experiment 'unknown'
            /imports/unknown,               404, no import 'unknown'
            /datasets/unknown,              404, no dataset 'unknown'
            /families/unknown,              404, no model family 'unknown'
            /families/ldfe?preset=huge,     400, model.preset must be one of
            /unknown,                       404, nothing at /api/v1/unknown
            """)
    void aBadRequestIsAProblemEvenForAClientThatAsksForHtml(String path, int status, String cause) {
        Site.send(SITE.api(path).header("Accept", "text/html, */*;q=0.1")).isProblem(status, cause);
    }

    @Test
    void uploadedWeightsCanStartAnExperiment() {
        Answer uploaded = SITE.post("/weights", "application/octet-stream", "abc".getBytes(UTF_8));
        String weights = uploaded.text("/weights");

        assertThat(uploaded.status()).isEqualTo(201);
        assertThat(weights).isEqualTo("sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assertThat(SITE.post("/experiments?set=weights=" + weights, "application/yaml", FILE.getBytes(UTF_8))
                        .text("/initialWeights/source"))
                .isEqualTo(weights);
        SITE.post("/weights", "application/octet-stream", new byte[0]).isProblem(400, "empty");
    }

    @Test
    void aWrongMethodIsNamed() {
        Site.send(SITE.api("/experiments").DELETE()).isProblem(405, "DELETE");
    }

    @Test
    void describesEachPresetOfEachFamily() {
        assertThat(SITE.get("/families").json().get("items")).isNotEmpty().allSatisfy(family -> {
            for (var preset : family.get("presets")) {
                Answer model = SITE.get(
                        "/families/%s?preset=%s".formatted(family.get("name").asString(), preset.asString()));
                long inLayers = model.json()
                        .get("layers")
                        .valueStream()
                        .mapToLong(layer -> layer.get("parameters").asLong())
                        .sum();

                assertThat(model.text("/model/preset")).isEqualTo(preset.asString());
                assertThat(model.json().get("parameters").asLong()).isPositive().isEqualTo(inLayers);
            }
        });
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void queueingAndDescribingLoadNoNativeLibraryOfTheWorkers() throws IOException {
        assertThat(submit(FILE).status()).isEqualTo(201);
        assertThat(SITE.get("/families/leaf-mamba").status()).isEqualTo(200);

        assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                .anyMatch(line -> line.contains("libjvm.so"))
                .noneMatch(line -> line.matches(".*(torch|opencv|onnxruntime)[^/]*\\.so.*"));
    }

    private static Answer submit(String file) {
        return SITE.post("/experiments", "application/yaml", file.getBytes(UTF_8));
    }

    private static String finishedRun() {
        String id = submit(FILE).text("/id");
        WORKER.finish(WORKER.train(id, 0, ScriptedWorker.STEPS));
        return id;
    }
}
