package io.bifocal.data.detection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.data.ImageScore;
import io.bifocal.data.detection.Confusions.Cell;
import io.bifocal.data.statistics.Resamples;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DetectionSummaryTest {
    private static final Box LEFT = new Box(0, 0, 0, 10, 10);
    private static final Box RIGHT = new Box(0, 20, 0, 30, 10);
    private static final Box NOWHERE = new Box(0, 50, 50, 60, 60);

    @Test
    void aFalseAlarmBetweenTwoHitsLowersTheSecondHalfOfTheCurve() {
        var first = match(List.of(new Detection(LEFT, 0.9), new Detection(RIGHT, 0.7)), List.of(LEFT, RIGHT));
        var second = match(List.of(new Detection(NOWHERE, 0.8)), List.of());

        // Precision is 1 for the 51 recalls up to 0.5, and 2/3 for the other 50.
        assertThat(metrics(first, second).get("map")).isCloseTo((51 + 50 * 2 / 3.0) / 101, within(1e-12));
    }

    @Test
    void aLooseBoxCountsOnlyUpToItsOverlap() {
        var score = match(List.of(new Detection(new Box(0, 0, 0, 10, 7.2), 0.9)), List.of(LEFT));

        assertThat(metrics(score)).containsAllEntriesOf(Map.of("map", 0.5, "map50", 1.0, "map75", 0.0));
    }

    @Test
    void anObjectIsFoundOnlyOnce() {
        var score = match(Collections.nCopies(2, new Detection(LEFT, 0.9)), List.of(LEFT, RIGHT));

        assertThat(metrics(score).get("map50")).isCloseTo(51 / 101.0, within(1e-12));
    }

    @Test
    void aMissedClassCountsAndAnAbsentOneDoesNot() {
        var score = match(
                List.of(new Detection(new Box(2, 0, 0, 10, 10), 0.95), new Detection(LEFT, 0.9)),
                List.of(LEFT, new Box(1, 0, 0, 10, 10)));

        assertThat(metrics(score).get("map")).isEqualTo(0.5);
    }

    @Test
    void onlyAHundredDetectionsOfAClassCountInAnImage() {
        List<Detection> detections = new ArrayList<>(Collections.nCopies(100, new Detection(NOWHERE, 0.9)));
        detections.add(new Detection(LEFT, 0.1));

        assertThat(metrics(match(detections, List.of(LEFT))).get("map50")).isZero();
    }

    @Test
    void aSliceWithNoObjectsScoresZero() {
        assertThat(metrics(match(List.of(new Detection(LEFT, 0.9)), List.of())).values())
                .containsOnly(0.0);
    }

    @Test
    void aCrowdExcusesAllInsideItAndADifficultObjectOneDetection() {
        var inside = new Detection(new Box(0, 51, 51, 53, 53), 0.9);
        var onRight = new Detection(RIGHT, 0.8);
        var hit = new Detection(LEFT, 0.7);
        List<Box> labels = List.of(LEFT, NOWHERE.as(Box.Kind.CROWD), RIGHT.as(Box.Kind.DIFFICULT));

        assertThat(metrics(match(List.of(inside, inside, onRight, hit), labels)))
                .containsAllEntriesOf(Map.of("map", 1.0, "ar100", 1.0, "precision", 1.0));
        assertThat(metrics(match(List.of(onRight, onRight, hit), labels))).containsEntry("map", 0.5);
    }

    @Test
    void aSizeWithNoObjectsHasNoMetric() {
        var border = new Box(0, 0, 0, 32, 32);

        assertThat(metrics(match(List.of(new Detection(border, 0.9)), List.of(border))))
                .containsAllEntriesOf(Map.of("mapSmall", 1.0, "mapMedium", 1.0, "ultralyticsMap50", 0.995))
                .doesNotContainKeys("mapLarge", "arLarge");
    }

    @Test
    void theMissRateIsAGeometricMeanOverNineRatesOfFalseAlarms() {
        var detections = List.of(new Detection(LEFT, 0.9), new Detection(NOWHERE, 0.8), new Detection(RIGHT, 0.7));
        var first = match(detections, List.of(LEFT, RIGHT));
        var second = match(List.of(), List.of(LEFT, RIGHT));

        // One false alarm in two images is allowed only at the last two rates, 0.56 and 1.
        assertThat(metrics(first, second).get("missRate"))
                .isCloseTo(Math.pow(0.75, 7 / 9.0) * Math.pow(0.5, 2 / 9.0), within(1e-12));
    }

    @Test
    void theConfusionMatrixTellsMistakenFromMissedAndImagined() {
        var asOther = new Detection(new Box(1, 0, 0, 10, 10), 0.95);
        var first = match(List.of(asOther, new Detection(RIGHT, 0.2)), List.of(LEFT, RIGHT));
        var second = match(List.of(asOther, new Detection(LEFT, 0.5)), List.of(LEFT));

        assertThat(Confusions.cells(List.of(first, second), List.of("car", "bus")::get))
                .containsExactlyInAnyOrder(
                        new Cell("car", "car", 1),
                        new Cell("car", "bus", 1),
                        new Cell("car", null, 1),
                        new Cell(null, "bus", 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 7, 150})
    void aResampleScoresWhatItsImagesWouldIfRepeated(int count) {
        var random = new SplittableRandom(count);
        List<DetectionScore> images =
                Stream.generate(() -> randomImage(random)).limit(count).toList();
        var resamples = new Resamples(count);

        double[] resampled = ResampledPrecision.map50(ClassRanking.of(images), resamples);

        for (int resample = 0; resample < Resamples.COUNT; resample += 37) {
            List<DetectionScore> drawn = new ArrayList<>();
            for (int image = 0; image < count; image++) {
                drawn.addAll(Collections.nCopies(resamples.timesOf(image)[resample], images.get(image)));
            }
            assertThat(drawn).hasSize(count);
            assertThat(resampled[resample])
                    .isCloseTo(new DetectionSummary(drawn).metrics().get("map50"), within(1e-6));
        }
    }

    @Test
    void theFirstStoredFormatStillOpens() {
        var stored = (DetectionScore) ImageScore.fromJson("""
                {"format":"detection/1","classes":[{"id":0,"objects":1,"confidences":[0.9],"hits":[31]}]}""");

        assertThat(metrics(stored)).containsAllEntriesOf(Map.of("map", 0.5, "map50", 1.0, "map75", 0.0));
    }

    private static Map<String, Double> metrics(DetectionScore... images) {
        return new DetectionSummary(List.of(images)).metrics();
    }

    private static DetectionScore match(List<Detection> detections, List<Box> labels) {
        return Matching.score(detections, labels.stream().map(Target::new).toList());
    }

    private static DetectionScore randomImage(SplittableRandom random) {
        var kinds = List.of(Box.Kind.OBJECT, Box.Kind.OBJECT, Box.Kind.OBJECT, Box.Kind.DIFFICULT, Box.Kind.CROWD);
        Supplier<Box> box = () -> new Box(random.nextInt(3), random.nextInt(8), 0, 10, 10);
        return match(
                Stream.generate(() -> new Detection(box.get(), random.nextDouble()))
                        .limit(random.nextInt(9))
                        .toList(),
                Stream.generate(() -> box.get().as(kinds.get(random.nextInt(kinds.size()))))
                        .limit(random.nextInt(6))
                        .toList());
    }
}
