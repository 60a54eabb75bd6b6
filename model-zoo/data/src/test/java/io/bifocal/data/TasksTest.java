package io.bifocal.data;

import static io.bifocal.data.Fixtures.ALL;
import static io.bifocal.data.Fixtures.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.scene.SceneGenerator;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** What every task promises. */
class TasksTest {
    static final List<Task> TASKS = List.of(Tasks.SALIENCY, Tasks.DETECTION);

    private static final int SIDE = 32;
    private static final int[] INDICES = {0, 1, 2, 3};

    @Test
    void anUnknownTaskIsRefusedWithTheKnownOnes() {
        assertThat(Tasks.named("detection")).isSameAs(Tasks.DETECTION);
        assertThatThrownBy(() -> Tasks.named("depth"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("'depth'", "saliency, detection");
    }

    @ParameterizedTest
    @FieldSource("TASKS")
    void trainingWithoutAugmentationSeesWhatEvaluationSees(Task task) {
        var sample = new Sample(
                "a",
                Fixtures.noise(75, 50, 1),
                Fixtures.noise(30, 20, 2),
                scenes(task).get(0).label());
        Batch training =
                task.trainingBatch(new TrainingView(Fixtures.samples(sample), SIDE, NONE, 1, 7), 0, new int[] {0});
        Batch input = task.inputBatch(List.of(sample), SIDE);

        assertThat(training.rgb()).isEqualTo(input.rgb());
        assertThat(training.aux()).isEqualTo(input.aux());
    }

    @ParameterizedTest
    @FieldSource("TASKS")
    void aBatchDependsOnNeitherTheCacheNorOtherThreads(Task task) {
        Batch uncached = task.trainingBatch(new TrainingView(scenes(task), SIDE, ALL, 5, 7, 0), 2, INDICES);
        var shared = new TrainingView(scenes(task), SIDE, ALL, 5, 7);

        assertThat(IntStream.range(0, 8).parallel().mapToObj(_ -> task.trainingBatch(shared, 2, INDICES)))
                .allSatisfy(
                        batch -> assertThat(batch).usingRecursiveComparison().isEqualTo(uncached));
    }

    @ParameterizedTest
    @FieldSource("TASKS")
    void seedEpochAndIndexAloneFixASample(Task task) {
        var view = new TrainingView(scenes(task), SIDE, ALL, 5, 7);
        byte[] alone = task.trainingBatch(view, 1, new int[] {3}).rgb();

        assertThat(task.trainingBatch(view, 1, INDICES).rgb()).endsWith(alone);
        assertThat(task.trainingBatch(view, 2, new int[] {3}).rgb()).isNotEqualTo(alone);
        assertThat(task.trainingBatch(new TrainingView(scenes(task), SIDE, ALL, 5, 8), 1, new int[] {3})
                        .rgb())
                .isNotEqualTo(alone);
    }

    @ParameterizedTest
    @FieldSource("TASKS")
    void colourChangesTouchNeitherTheSecondSensorNorTheTarget(Task task) {
        var colour = new Augmentation(0, false, 0, 0, 0, 0, 0.1, 0.7, 0.4);
        Batch plain = task.trainingBatch(new TrainingView(scenes(task), SIDE, NONE, 1, 7), 0, INDICES);
        Batch tinted = task.trainingBatch(new TrainingView(scenes(task), SIDE, colour, 1, 7), 0, INDICES);

        assertThat(tinted.rgb()).isNotEqualTo(plain.rgb());
        assertThat(tinted).usingRecursiveComparison().ignoringFields("rgb").isEqualTo(plain);
    }

    @Test
    void theBestEpochIsChosenByEachTasksFitness() {
        assertThat(Tasks.DETECTION.fitness(Map.of("map50", 1.0, "map", 0.5))).isEqualTo(0.55);
        assertThat(Tasks.SALIENCY.fitness(Map.of("s", 0.8, "mae", 0.1))).isEqualTo(0.8);
    }

    @Test
    void augmentationOutOfRangeIsRefused() {
        assertThatThrownBy(() -> new Augmentation(2, false, 0, 0, 0, 0, 0, 0, 0))
                .isInstanceOf(BadInputException.class)
                .hasMessage("flip must be from 0 to 1, but is 2.");
        assertThatThrownBy(() -> new Augmentation(0, false, 0, 0, Double.NaN, 0, 0, 0, 0))
                .hasMessage("scale must be from 0 to 0.9, but is NaN.");
        assertThatThrownBy(() -> new Augmentation(0, false, 0, -1, 0, 0, 0, 0, 0))
                .hasMessageStartingWith("mosaicOffEpochs");
    }

    @Test
    void theCacheKeepsOnlyWhatFitsItsBudget() {
        var decoded = new AtomicInteger();
        var view = new TrainingView(scenes(Tasks.DETECTION), SIDE, NONE, 2, 7, 3 * 48 * 48 * 6);
        for (int read = 0; read < 16; read++) {
            view.fitted(read % 8, sample -> {
                decoded.incrementAndGet();
                return sample;
            });
        }
        assertThat(decoded).hasValue(8 + 5);
    }

    @ParameterizedTest
    @FieldSource("TASKS")
    void aScoreSurvivesJson(Task task) {
        ImageScore score = task.score(scenes(task).get(0), SIDE, outputs(0.3f));

        assertThat(ImageScore.fromJson(score.toJson()))
                .usingRecursiveComparison()
                .isEqualTo(score);
    }

    @ParameterizedTest
    @FieldSource("TASKS")
    void noImagesGiveZerosAndNotNan(Task task) {
        assertThat(task.summarise(List.of()))
                .containsKey(task.headline())
                .allSatisfy((_, value) -> assertThat(value).isZero());
    }

    @ParameterizedTest
    @FieldSource("TASKS")
    void aDivergedOutputIsAnErrorAndNotALowScore(Task task) {
        assertThatThrownBy(() -> task.score(scenes(task).get(0), SIDE, outputs(Float.NaN)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("NaN");
    }

    @Test
    void batchesAndScoresNeedNoOpenCv() throws Exception {
        URL[] ours = Stream.of(Task.class, TasksTest.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (var bare = new URLClassLoader(ours, ClassLoader.getPlatformClassLoader())) {
            var work = (Supplier<?>)
                    bare.loadClass(Work.class.getName()).getConstructor().newInstance();

            assertThat(work.get()).isEqualTo(new Work().get());
        }
    }

    public static final class Work implements Supplier<List<?>> {
        @Override
        public List<?> get() {
            return TASKS.stream()
                    .map(task -> List.of(
                            Arrays.hashCode(
                                    task.trainingBatch(new TrainingView(scenes(task), SIDE, ALL, 5, 7), 0, INDICES)
                                            .rgb()),
                            task.summarise(List.of(task.score(scenes(task).get(0), SIDE, outputs(0.3f))))))
                    .toList();
        }
    }

    private static Samples scenes(Task task) {
        return new SceneGenerator(task, 48, 1).samples("train", 8);
    }

    private static Map<String, float[]> outputs(float value) {
        float[] saliency = new float[SIDE * SIDE];
        Arrays.fill(saliency, 0, 300, value);
        return Map.of(
                "saliency", saliency, "boxes", new float[] {2, 3, 20, 25}, "scores", new float[] {value, 0.1f, 0});
    }
}
