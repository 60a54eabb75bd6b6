package io.bifocal.data.augment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.data.Augmentation;
import io.bifocal.data.Batch;
import io.bifocal.data.Fixtures;
import io.bifocal.data.Sample;
import io.bifocal.data.Tasks;
import io.bifocal.data.TrainingView;
import io.bifocal.data.detection.Box;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.Mask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LabelsFollowTest {
    private static final Augmentation GEOMETRY = new Augmentation(0.5, true, 0.6, 0, 0.5, 0.1, 0, 0, 0);
    private static final int[] FIRST = {0};

    @Property(tries = 300, seed = "1")
    void aBoxHugsItsObjectInBothSensors(@ForAll long seed, @ForAll @IntRange(min = 48, max = 97) int side) {
        var random = new Random(seed);
        Sample[] samples =
                IntStream.range(0, 3).mapToObj(id -> rectangle(id, random)).toArray(Sample[]::new);
        Batch batch = Tasks.DETECTION.trainingBatch(
                new TrainingView(Fixtures.samples(samples), side, GEOMETRY, 1, seed), 0, FIRST);

        assertThat(batch.aux()).isEqualTo(batch.rgb());
        List<float[]> rows = rows(batch);
        for (float[] row : rows) {
            // The object of class c is drawn in channel c alone.
            assertThat(pixels(side).filter(p -> isInside(p, side, row, -1.5f)))
                    .allMatch(p -> (batch.rgb()[3 * p + (int) row[4]] & 255) > 127);
        }
        // Objects that an edge cuts may lose their box, so only the middle of the square must be covered.
        float[] middle = {0, 0, side, side};
        assertThat(pixels(side)
                        .filter(p -> isInside(p, side, middle, -side / 5f))
                        .filter(p -> IntStream.range(0, 3).anyMatch(c -> (batch.rgb()[3 * p + c] & 255) > 200))
                        .filter(p -> rows.stream().noneMatch(row -> isInside(p, side, row, 1))))
                .isEmpty();
    }

    @Property(tries = 200, seed = "2")
    void aMaskStaysOnItsPixelsInBothSensors(@ForAll long seed, @ForAll @IntRange(min = 8, max = 65) int side) {
        var random = new Random(seed);
        Sample[] samples =
                IntStream.range(0, 3).mapToObj(_ -> maskAsRed(random)).toArray(Sample[]::new);
        Batch batch = Tasks.SALIENCY.trainingBatch(
                new TrainingView(Fixtures.samples(samples), side, GEOMETRY, 1, seed), 0, FIRST);

        assertThat(batch.targetShape()).containsExactly(1, side, side, 1);
        assertThat(batch.aux()).isEqualTo(batch.rgb());
        assertThat(pixels(side)).allMatch(p -> {
            boolean padding = batch.rgb()[3 * p + 1] == 114;
            return batch.target()[p] == (padding ? 0 : (batch.rgb()[3 * p] & 255) / 255f);
        });
    }

    @Example
    void flipsAndTurnsGiveAllEightSymmetries() {
        Image image = Fixtures.noise(4, 4, 1);
        var sample = new Sample("a", image, image, Fixtures.mask(4, 4, (x, y) -> 0));
        var view =
                new TrainingView(Fixtures.samples(sample), 4, new Augmentation(0.5, true, 0, 0, 0, 0, 0, 0, 0), 99, 1);

        assertThat(IntStream.range(0, 99)
                        .mapToObj(epoch -> Arrays.toString(
                                Tasks.SALIENCY.trainingBatch(view, epoch, FIRST).rgb()))
                        .distinct())
                .hasSize(8);
    }

    @Example
    void aFlipMirrorsLeftAndRight() {
        assertThat(Orientation.of(10, true, 0).rectangle(1, 2, 4, 8))
                .containsExactly(new double[] {6, 2, 9, 8}, within(0.0));
    }

    @Example
    void mosaicStopsForTheLastEpochs() {
        var mosaic = new Augmentation(0, false, 1, 2, 0, 0, 0, 0, 0);
        var view = new TrainingView(Fixtures.samples(rectangle(0, new Random(1))), 128, mosaic, 5, 1);

        assertThat(IntStream.range(0, 5)
                        .map(epoch -> Composition.random(view, epoch, 0, s -> s)
                                .tiles()
                                .size()))
                .containsExactly(4, 4, 4, 1, 1);
    }

    private static Sample rectangle(int classId, Random random) {
        int width = random.nextInt(98, 140);
        int height = random.nextInt(98, 140);
        int left = random.nextInt(width - 39);
        int top = random.nextInt(height - 39);
        int right = left + random.nextInt(25, 40);
        int bottom = top + random.nextInt(25, 40);
        Image image = Fixtures.image(
                width,
                height,
                (x, y) -> x >= left && x < right && y >= top && y < bottom ? 0xFF0000 >> (8 * classId) : 0);
        var box = new Box(
                classId,
                (double) left / width,
                (double) top / height,
                (double) right / width,
                (double) bottom / height);
        return new Sample("rectangle", image, image, new Boxes(List.of(box)));
    }

    private static Sample maskAsRed(Random random) {
        Mask mask = Fixtures.mask(random.nextInt(1, 80), random.nextInt(1, 80), (x, y) -> random.nextInt(256));
        Image image = Fixtures.image(
                mask.width(), mask.height(), (x, y) -> (mask.values()[y * mask.width() + x] & 255) << 16);
        return new Sample("mask", image, image, mask);
    }

    private static List<float[]> rows(Batch batch) {
        List<float[]> rows = new ArrayList<>();
        for (int at = 0; at < batch.target().length && batch.target()[at + 2] > 0; at += 5) {
            rows.add(Arrays.copyOfRange(batch.target(), at, at + 5));
        }
        return rows;
    }

    private static IntStream pixels(int side) {
        return IntStream.range(0, side * side);
    }

    private static boolean isInside(int pixel, int side, float[] box, float margin) {
        int row = pixel / side;
        float x = pixel % side + 0.5f;
        float y = row + 0.5f;
        return x > box[0] - margin && x < box[2] + margin && y > box[1] - margin && y < box[3] + margin;
    }
}
