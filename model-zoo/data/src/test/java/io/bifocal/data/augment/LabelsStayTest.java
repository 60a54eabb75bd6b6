package io.bifocal.data.augment;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Augmentation;
import io.bifocal.data.Batch;
import io.bifocal.data.Fixtures;
import io.bifocal.data.Label;
import io.bifocal.data.Sample;
import io.bifocal.data.Task;
import io.bifocal.data.Tasks;
import io.bifocal.data.TrainingView;
import io.bifocal.data.detection.Box;
import io.bifocal.data.detection.Boxes;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** What must leave the targets as {@link LabelsFollowTest} finds them. */
class LabelsStayTest {
    private static final Augmentation NO_COLOUR = new Augmentation(0.5, true, 0.7, 0, 0.5, 0.1, 0, 0, 0);
    private static final Augmentation COLOUR = new Augmentation(0.5, true, 0.7, 0, 0.5, 0.1, 0.5, 0.7, 0.4);
    private static final Box OBJECT = new Box(0, 0.2, 0.1, 0.7, 0.8);

    @Property(tries = 60, seed = "3")
    void colourChangesMoveNoLabelAndSpareTheSecondSensor(@ForAll long seed, @ForAll boolean masks) {
        Task task = masks ? Tasks.SALIENCY : Tasks.DETECTION;
        Label label = masks ? Fixtures.mask(40, 30, (x, y) -> x > y ? 255 : 0) : new Boxes(List.of(OBJECT));
        Batch plain = batch(task, label, NO_COLOUR, seed);
        Batch coloured = batch(task, label, COLOUR, seed);

        assertThat(coloured.rgb()).isNotEqualTo(plain.rgb());
        assertThat(coloured.aux()).isEqualTo(plain.aux());
        assertThat(coloured.target()).isEqualTo(plain.target());
    }

    @Property(tries = 60, seed = "4")
    void anIgnoredBoxIsNeverATarget(@ForAll long seed) {
        var region = new Box(0, 0.1, 0.1, 0.9, 0.9);
        var withIgnored = new Boxes(List.of(region.as(Box.Kind.CROWD), OBJECT, region.as(Box.Kind.DIFFICULT)));

        assertThat(batch(Tasks.DETECTION, withIgnored, COLOUR, seed).target())
                .isEqualTo(batch(Tasks.DETECTION, new Boxes(List.of(OBJECT)), COLOUR, seed)
                        .target());
    }

    private static Batch batch(Task task, Label label, Augmentation augmentation, long seed) {
        var sample = new Sample("a", Fixtures.noise(40, 30, 1), Fixtures.noise(40, 30, 2), label);
        return task.trainingBatch(
                new TrainingView(Fixtures.samples(sample), 48, augmentation, 1, seed), 0, new int[] {0});
    }
}
