package io.bifocal.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.bifocal.data.corruption.Corruption;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.detection.DetectionFiles;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.ImageCodec;
import io.bifocal.data.saliency.SaliencyFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Seeded random cases from e2e/peers/scoring, each with the answer of a public implementation. */
class ScoringPeerTest {
    private static final String PYTHON = System.getProperty("bifocal.python", "");
    private static final JsonMapper JSON = JsonMapper.shared();

    @TempDir
    Path folder;

    @Test
    void saliencyMetricsAndCurvesEqualPySodMetrics() throws Exception {
        for (Path files : cases("pysodmetrics", 200)) {
            assertHolds(SaliencyFiles.score(files.resolve("predictions"), files.resolve("masks")), files);
        }
    }

    @Test
    void cocoMetricsOfEveryClassAndSizeEqualPycocotools() throws Exception {
        for (Path files : cases("pycocotools", 60)) {
            ScoredFiles scored = detection(files);

            assertHolds(scored, files);
            assertThat(scored.assessment().metrics())
                    .hasSize(expected(files).path("metrics").size() + 5);
        }
    }

    @Test
    void precisionRecallAndTheirApEqualUltralytics() throws Exception {
        for (Path files : cases("ultralytics", 30)) {
            assertHolds(detection(files), files);
        }
    }

    @Test
    void overexposureIsWithinOneLevelOfImagecorruptions() throws Exception {
        Path files = cases("imagecorruptions", 1).getFirst();
        Image clean = ImageCodec.colour(Files.readAllBytes(files.resolve("0.png")));
        Samples samples = Fixtures.samples(new Sample("a", clean, clean, new Boxes(List.of())));
        for (int severity = 1; severity <= Corruption.MAX_SEVERITY; severity++) {
            byte[] ours = Corruption.OVEREXPOSURE
                    .apply(samples, severity)
                    .get(0)
                    .rgb()
                    .pixels();
            byte[] theirs = ImageCodec.colour(Files.readAllBytes(files.resolve(severity + ".png")))
                    .pixels();

            assertThat(IntStream.range(0, theirs.length)
                            .map(i -> Math.abs((ours[i] & 255) - (theirs[i] & 255)))
                            .max()
                            .orElseThrow())
                    .isLessThanOrEqualTo(1);
        }
    }

    private static ScoredFiles detection(Path files) {
        return DetectionFiles.score(
                files.resolve("results.json"), files.resolve("truth.json"), new DetectionFiles.Options(false, false));
    }

    private List<Path> cases(String peer, int count) throws IOException, InterruptedException {
        assumeFalse(PYTHON.isEmpty(), "This needs the Python peers: run ./bifocal test --peers");
        Path log = folder.resolve("log");
        var python = new ProcessBuilder(PYTHON, "-B", "-m", "scoring", peer, folder.toString(), String.valueOf(count))
                .directory(new File(System.getProperty("bifocal.root"), "e2e/peers"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(log.toFile());
        python.environment().put("YOLO_OFFLINE", "true");
        python.environment().put("YOLO_CONFIG_DIR", folder.toString());
        assertThat(python.start().waitFor()).as(Files.readString(log)).isZero();
        return IntStream.range(0, count)
                .mapToObj(seed -> folder.resolve(String.valueOf(seed)))
                .toList();
    }

    private static JsonNode expected(Path files) {
        return JSON.readTree(files.resolve("expected.json"));
    }

    private static void assertHolds(ScoredFiles scored, Path files) {
        JsonNode ours = JSON.valueToTree(scored.assessment().details());
        ours.asObject().set("metrics", JSON.valueToTree(scored.assessment().metrics()));
        assertHolds(ours, expected(files), "case " + files.getFileName());
    }

    /** Every number of theirs is also ours. */
    private static void assertHolds(JsonNode ours, JsonNode theirs, String place) {
        if (theirs.isNumber()) {
            assertThat(ours.asDouble(Double.NaN)).as(place).isCloseTo(theirs.asDouble(), within(1e-6));
        } else if (theirs.isArray()) {
            assertThat(ours.size()).as(place).isEqualTo(theirs.size());
            IntStream.range(0, theirs.size()).forEach(i -> assertHolds(ours.path(i), theirs.path(i), place + "/" + i));
        } else {
            assertThat(theirs).as(place).isNotEmpty();
            theirs.forEachEntry((key, value) -> assertHolds(ours.path(key), value, place + "/" + key));
        }
    }
}
