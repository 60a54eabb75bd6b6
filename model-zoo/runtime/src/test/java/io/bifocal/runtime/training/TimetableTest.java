package io.bifocal.runtime.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.models.Model;
import io.bifocal.models.Recipe;
import io.bifocal.models.Settings;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TimetableTest {
    private static final Recipe YOLO = Model.of(Map.of("name", "ldfe")).recipe();

    @Property(tries = 50, seed = "1")
    void everyEpochShowsEverySampleOnce(
            @ForAll @IntRange(min = 1, max = 200) int samples, @ForAll @IntRange(min = 1, max = 20) int batchSize) {
        var timetable =
                new Timetable(Settings.override(YOLO, Map.of("epochs", 3, "batchSize", batchSize), ""), samples);
        int batches = timetable.firstBatch(timetable.steps());

        assertThat(IntStream.range(0, timetable.steps()).map(timetable::images).sum())
                .isEqualTo(3 * samples);
        assertThat(IntStream.range(0, batches)
                        .filter(batch -> timetable.epoch(batch) == 1)
                        .flatMap(batch -> Arrays.stream(timetable.indices(batch)))
                        .sorted()
                        .toArray())
                .isEqualTo(IntStream.range(0, samples).toArray());
        assertThat(IntStream.range(0, batches).map(batch -> timetable.indices(batch).length))
                .allMatch(size -> size <= batchSize);
    }

    @Example
    void yoloWarmsUpRateMomentumAndAccumulationOverThreeEpochs() {
        var timetable = new Timetable(YOLO, 800);
        int warm = IntStream.range(0, timetable.steps())
                .filter(step -> timetable.firstBatch(step) >= 300)
                .findFirst()
                .orElseThrow();

        assertThat(timetable.update(0))
                .extracting("rate", "biasRate", "momentum")
                .containsExactly(0.0, 0.1, 0.8);
        assertThat(timetable.images(0)).isEqualTo(8);
        assertThat(timetable.images(warm)).isEqualTo(64);
        assertThat(timetable.update(warm).momentum()).isEqualTo(0.9);
        assertThat(timetable.update(warm).biasRate()).isCloseTo(0.01 * (0.99 * (1 - 3 / 250.0) + 0.01), within(1e-12));
    }

    @Example
    void leafMambaDropsItsRateTenfoldEverySixtyEpochs() {
        var timetable = new Timetable(Model.of(Map.of("name", "leaf-mamba")).recipe(), 8);

        assertThat(timetable.update(59).rate()).isEqualTo(1e-4);
        assertThat(timetable.update(60).rate()).isCloseTo(1e-5, within(1e-15));
        assertThat(timetable.update(199).rate()).isCloseTo(1e-7, within(1e-15));
    }
}
