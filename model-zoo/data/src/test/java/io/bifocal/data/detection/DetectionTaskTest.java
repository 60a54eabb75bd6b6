package io.bifocal.data.detection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.data.Batch;
import io.bifocal.data.Fixtures;
import io.bifocal.data.Sample;
import io.bifocal.data.Task;
import io.bifocal.data.TrainingView;
import io.bifocal.data.image.Image;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class DetectionTaskTest {
    private static final Box BOX = new Box(1, 0.25, 0.5, 0.75, 1);

    private final Task task = new DetectionTask();

    @Test
    void trainingLeavesOutCrowdsAndDifficultObjects() {
        Batch batch = train(wide(List.of(BOX.as(Box.Kind.CROWD), BOX.as(Box.Kind.DIFFICULT))));

        assertThat(batch.target()).containsOnly(0);
    }

    @Test
    void aBoxStoresItsKindUnlessItIsAnObject() {
        String plain = "{\"classId\":1,\"x1\":0.25,\"y1\":0.5,\"x2\":0.75,\"y2\":1.0}";
        String crowd = plain.replace("}", ",\"kind\":\"crowd\"}");
        var json = JsonMapper.shared();

        assertThat(json.writeValueAsString(BOX)).isEqualTo(plain);
        assertThat(json.writeValueAsString(BOX.as(Box.Kind.CROWD))).isEqualTo(crowd);
        assertThat(json.readValue(plain, Box.class)).isEqualTo(BOX);
        assertThat(json.readValue(crowd, Box.class)).isEqualTo(BOX.as(Box.Kind.CROWD));
    }

    @Test
    void aWidePairIsCentredOnGrey() {
        Batch batch = task.inputBatch(List.of(wide(List.of())), 32);

        assertThat(batch.aux())
                .isEqualTo(Fixtures.image(32, 32, (x, y) -> y >= 8 && y < 24 ? 0x102030 : 0x727272)
                        .pixels());
    }

    @Test
    void targetsAreInInputPixelsAndPaddedToEightRows() {
        Batch batch = train(wide(List.of(BOX)), wide(Collections.nCopies(9, BOX)));

        assertThat(batch.targetShape()).containsExactly(2, 16, 5);
        assertThat(batch.target()).startsWith(8, 16, 24, 24, 1);
        assertThat(Arrays.copyOfRange(batch.target(), 5, 80)).containsOnly(0);
    }

    @Test
    void aBoxOfTwoPixelsOrLessIsNotTrainedOn() {
        Batch batch = train(wide(List.of(new Box(1, 0.5, 0, 0.55, 1))));

        assertThat(batch.targetShape()).containsExactly(1, 8, 5);
        assertThat(batch.target()).containsOnly(0);
    }

    @Test
    void outputsAreMappedBackAndClippedToTheImage() {
        var outputs = Map.of("boxes", new float[] {8, 16, 24, 31}, "scores", new float[] {0, 0.9f});

        assertThat(task.summarise(List.of(task.score(wide(List.of(BOX)), 32, outputs)))
                        .get("map"))
                .isCloseTo(1, within(1e-12));
    }

    @Test
    void suppressionActsWithinAClassAndDropsTheFaintest() {
        float[] boxes = {0, 0, 10, 10, 0, 0, 10, 9, 0, 0, 10, 6};
        float[] scores = {0.9f, 0, 0.8f, 0.7f, 0.6f, 0.0005f};

        assertThat(Suppression.apply(boxes, scores, 2))
                .extracting(found -> (float) found.confidence())
                .containsExactly(0.9f, 0.7f, 0.6f);
    }

    @Test
    void onlyTheBestThreeHundredDetectionsAreKept() {
        float[] boxes = new float[4000];
        float[] scores = new float[1000];
        for (int i = 0; i < 1000; i++) {
            System.arraycopy(new float[] {i, 0, i + 1, 1}, 0, boxes, 4 * i, 4);
            scores[i] = i / 1000f;
        }
        assertThat(Suppression.apply(boxes, scores, 1)).hasSize(300).allMatch(found -> found.confidence() >= 0.7f);
    }

    private Batch train(Sample... samples) {
        int[] indices = new int[samples.length];
        Arrays.setAll(indices, i -> i);
        return task.trainingBatch(new TrainingView(Fixtures.samples(samples), 32, Fixtures.NONE, 1, 1), 0, indices);
    }

    private static Sample wide(List<Box> boxes) {
        Image image = Fixtures.image(100, 50, (x, y) -> 0x102030);
        return new Sample("wide", image, image.resized(20, 10), new Boxes(boxes));
    }
}
