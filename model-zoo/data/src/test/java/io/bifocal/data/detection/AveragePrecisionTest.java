package io.bifocal.data.detection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.data.ImageScore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AveragePrecisionTest {
    private static final Box LEFT = new Box(0, 0, 0, 10, 10);
    private static final Box RIGHT = new Box(0, 20, 0, 30, 10);
    private static final Box NOWHERE = new Box(0, 50, 50, 60, 60);

    @Test
    void aFalseAlarmBetweenTwoHitsLowersTheSecondHalfOfTheCurve() {
        var first =
                DetectionScore.of(List.of(new Detection(LEFT, 0.9f), new Detection(RIGHT, 0.7f)), List.of(LEFT, RIGHT));
        var second = DetectionScore.of(List.of(new Detection(NOWHERE, 0.8f)), List.of());

        // Precision is 1 for the 51 recalls up to 0.5, and 2/3 for the other 50.
        assertThat(metrics(first, second).get("map")).isCloseTo((51 + 50 * 2 / 3.0) / 101, within(1e-12));
    }

    @Test
    void aLooseBoxCountsOnlyUpToItsOverlap() {
        var score = DetectionScore.of(List.of(new Detection(new Box(0, 0, 0, 10, 7.2), 0.9f)), List.of(LEFT));

        assertThat(metrics(score)).isEqualTo(Map.of("map", 0.5, "map50", 1.0, "map75", 0.0));
    }

    @Test
    void anObjectIsFoundOnlyOnce() {
        var score = DetectionScore.of(Collections.nCopies(2, new Detection(LEFT, 0.9f)), List.of(LEFT, RIGHT));

        assertThat(metrics(score).get("map50")).isCloseTo(51 / 101.0, within(1e-12));
    }

    @Test
    void aMissedClassCountsAndAnAbsentOneDoesNot() {
        var score = DetectionScore.of(
                List.of(new Detection(new Box(2, 0, 0, 10, 10), 0.95f), new Detection(LEFT, 0.9f)),
                List.of(LEFT, new Box(1, 0, 0, 10, 10)));

        assertThat(metrics(score).get("map")).isEqualTo(0.5);
    }

    @Test
    void onlyAHundredDetectionsOfAClassCountInAnImage() {
        List<Detection> detections = new ArrayList<>(Collections.nCopies(100, new Detection(NOWHERE, 0.9f)));
        detections.add(new Detection(LEFT, 0.1f));

        assertThat(metrics(DetectionScore.of(detections, List.of(LEFT))).get("map50"))
                .isZero();
    }

    @Test
    void aSliceWithNoObjectsScoresZero() {
        assertThat(metrics(DetectionScore.of(List.of(new Detection(LEFT, 0.9f)), List.of()))
                        .values())
                .containsOnly(0.0);
    }

    @Test
    void theFirstStoredFormatStillOpens() {
        var stored = (DetectionScore) ImageScore.fromJson("""
                {"format":"detection/1","classes":[{"id":0,"objects":1,"confidences":[0.9],"hits":[31]}]}""");

        assertThat(metrics(stored)).isEqualTo(Map.of("map", 0.5, "map50", 1.0, "map75", 0.0));
    }

    private static Map<String, Double> metrics(DetectionScore... images) {
        return AveragePrecision.summarise(List.of(images));
    }
}
