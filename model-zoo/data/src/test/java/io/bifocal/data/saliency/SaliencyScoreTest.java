package io.bifocal.data.saliency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.data.Fixtures;
import io.bifocal.data.ImageScore;
import io.bifocal.data.Sample;
import io.bifocal.data.ScoredFiles;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.Mask;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SaliencyScoreTest {
    private static final Map<String, String> THEIR_NAMES = Map.of(
            "mae", "MAE",
            "s", "Smeasure",
            "weightedF", "wFmeasure",
            "adaptiveF", "adpFm",
            "meanF", "meanFm",
            "maxF", "maxFm",
            "adaptiveE", "adpEm",
            "meanE", "meanEm",
            "maxE", "maxEm");

    @ParameterizedTest
    @CsvSource({"pysodmetrics-cases, preds, stated_by_upstream_tests", "saliency-maps, predictions, values"})
    void realMapsScoreAsInPySodMetrics(String set, String predictions, String key) {
        Path folder = Fixtures.shared("metrics/" + set);
        ScoredFiles scored = SaliencyFiles.score(folder.resolve(predictions), folder.resolve("masks"));
        JsonNode expected =
                JsonMapper.shared().readTree(folder.resolve("expected.json")).get(key);

        assertThat(scored.assessment().metrics())
                .containsOnlyKeys(THEIR_NAMES.keySet())
                .allSatisfy((name, value) -> assertThat(value)
                        .isCloseTo(expected.get(THEIR_NAMES.get(name)).asDouble(), within(1e-6)));
    }

    @Test
    void aWorkedPatternScoresAsInPySodMetrics() {
        Mask truth = Fixtures.mask(23, 17, (x, y) -> (x - 8) * (x - 8) + (y - 6) * (y - 6) < 30 || x > 19 ? 255 : 0);
        Mask prediction = Fixtures.mask(23, 17, (x, y) -> 20 + (7 * x + 13 * y) % 90 + (x < 12 && y < 11 ? 120 : 0));

        assertThat(metrics(prediction, truth).values().stream()
                        .mapToDouble(Double::doubleValue)
                        .toArray())
                .containsExactly(
                        new double[] {
                            0.3847942, 0.4446605, 0.5640502, 0.5078125, 0.4914956, 0.5950704, 0.5261219, 0.5146981,
                            0.6950441
                        },
                        within(1e-6));
    }

    @Test
    void anObjectOnTheLastRowHasADefinedScore() {
        Mask truth = Fixtures.mask(8, 8, (x, y) -> y == 7 && x < 4 ? 255 : 0);

        assertThat(metrics(truth, truth).get("s")).isCloseTo(1, within(1e-9));
    }

    @Test
    void emptyAndFullMasksAreScoredByTheMeanPrediction() {
        Mask fifth = Fixtures.mask(8, 8, (x, y) -> 51);

        assertThat(metrics(fifth, Fixtures.mask(8, 8, (x, y) -> 0)))
                .containsAllEntriesOf(Map.of("s", 0.8, "mae", 0.2, "maxF", 0.0, "weightedF", 0.0));
        assertThat(metrics(fifth, Fixtures.mask(8, 8, (x, y) -> 255)))
                .containsAllEntriesOf(Map.of("s", 0.2, "mae", 0.8));
    }

    @Test
    void aModelsOutputIsScoredAtTheMasksOwnSize() {
        Image image = Fixtures.noise(2, 2, 1);
        var sample = new Sample("a", image, image, Fixtures.mask(4, 6, (x, y) -> x < 2 ? 0 : 255));
        var score = (SaliencyScore) new SaliencyTask().score(sample, 2, Map.of("saliency", new float[] {0, 1, 0, 1}));

        // Each row becomes 0, 64, 191, 255.
        assertThat(score.mae()).isCloseTo(2 * 64 / 255.0 / 4, within(1e-12));
    }

    @Test
    void theFirstStoredFormatStillOpens() {
        var stored = (SaliencyScore) ImageScore.fromJson("""
                {"format":"saliency/1","mae":0.1,"s":0.2,"weightedF":0.3,"adaptiveF":0.4,"adaptiveE":0.5,
                 "object":[%s9],"background":[7%s]}""".formatted("0,".repeat(255), ",0".repeat(255)));

        assertThat(new SaliencySummary(List.of(stored)).metrics())
                .containsAllEntriesOf(Map.of(
                        "mae", 0.1, "s", 0.2, "weightedF", 0.3, "adaptiveF", 0.4, "adaptiveE", 0.5, "maxF", 1.0));
    }

    private static Map<String, Double> metrics(Mask prediction, Mask truth) {
        return new SaliencySummary(List.of(SaliencyScore.of(prediction, truth))).metrics();
    }
}
