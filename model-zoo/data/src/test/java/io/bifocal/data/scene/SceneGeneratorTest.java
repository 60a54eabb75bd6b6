package io.bifocal.data.scene;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import io.bifocal.data.Task;
import io.bifocal.data.Tasks;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.detection.Box;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.image.Image;
import io.bifocal.data.layout.Entry;
import io.bifocal.data.report.DatasetReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SceneGeneratorTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"saliency", "detection"})
    void aWrittenDatasetReadsBackWithItsSplitsAndScenes(String name) {
        Task task = Tasks.named(name);
        var generator = new SceneGenerator(task, 32, 1);
        generator.write(folder, 4, 2);
        DatasetFolder dataset = DatasetFolder.open(folder);
        DatasetReport report = DatasetReport.of(dataset);

        assertThat(report.task()).isEqualTo(name);
        assertThat(report.problems()).isEmpty();
        assertThat(report.splits()).isEqualTo(Map.of("train", 4, "test", 2));
        assertThat(dataset.entries()).flatMap(Entry::scenes).startsWith("day", "night");
        assertThat(dataset.samples("test").get(1))
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-6, Double.class)
                .isEqualTo(generator.samples("test", 2).get(1));
    }

    @Test
    void scenesDependOnSeedAndSplit() {
        assertThat(first(1, "train"))
                .isEqualTo(first(1, "train"))
                .isNotEqualTo(first(2, "train"))
                .isNotEqualTo(first(1, "test"));
    }

    @Test
    void eachSensorMissesSomeFiguresButNoFigureEscapesBoth() {
        Samples samples = new SceneGenerator(Tasks.DETECTION, 64, 1).samples("train", 40);
        Set<List<Boolean>> seenBy = new HashSet<>();
        for (int day = 0; day < samples.size(); day += 2) {
            Sample sample = samples.get(day);
            for (Box box : ((Boxes) sample.label()).boxes()) {
                int[] colour = paint(sample.rgb(), box);
                int chroma = IntStream.of(colour).max().orElseThrow()
                        - IntStream.of(colour).min().orElseThrow();
                seenBy.add(List.of(chroma > 110, paint(sample.aux(), box)[0] > 135));
            }
        }
        assertThat(seenBy).containsExactlyInAnyOrder(List.of(true, true), List.of(true, false), List.of(false, true));
    }

    @Test
    void nightIsDarkOnlyInColour() {
        Samples samples = new SceneGenerator(Tasks.SALIENCY, 32, 1).samples("train", 2);

        assertThat(mean(samples.get(1).rgb())).isLessThan(mean(samples.get(0).rgb()) / 3);
        assertThat(mean(samples.get(1).aux())).isGreaterThan(mean(samples.get(0).aux()) / 2);
    }

    @Test
    void aFolderInUseIsLeftAlone() throws IOException {
        Path theirs = Files.writeString(folder.resolve("classes.txt"), "boat");

        assertThatThrownBy(() -> new SceneGenerator(Tasks.DETECTION, 32, 1).write(folder, 1, 1))
                .isInstanceOf(BadInputException.class);
        assertThat(theirs).hasContent("boat");
    }

    private static byte[] first(long seed, String split) {
        return new SceneGenerator(Tasks.SALIENCY, 16, seed)
                .samples(split, 1)
                .get(0)
                .rgb()
                .pixels();
    }

    /** Every figure is painted in the middle, 60% of the way down. */
    private static int[] paint(Image image, Box box) {
        int x = (int) ((box.x1() + box.x2()) / 2 * image.width());
        int y = (int) ((0.4 * box.y1() + 0.6 * box.y2()) * image.height());
        return IntStream.range(0, 3)
                .map(c -> image.pixels()[3 * (y * image.width() + x) + c] & 255)
                .toArray();
    }

    private static double mean(Image image) {
        return IntStream.range(0, image.pixels().length)
                .map(i -> image.pixels()[i] & 255)
                .average()
                .orElseThrow();
    }
}
