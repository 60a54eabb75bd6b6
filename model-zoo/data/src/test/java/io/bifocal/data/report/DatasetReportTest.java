package io.bifocal.data.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.Fixtures;
import io.bifocal.data.Folder;
import io.bifocal.data.Tasks;
import io.bifocal.data.image.Calibration.Near;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.ImageCodec;
import io.bifocal.data.scene.SceneGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class DatasetReportTest {
    @TempDir
    Path root;

    @Test
    void objectsAreCountedBySplitClassSceneAndSize() {
        DatasetReport report = new Folder(root)
                .picture("train/rgb/1D.png", 100, 100)
                .picture("test/rgb/2N.png", 100, 100)
                .text("train/labels/1D.txt", "0 0.5 0.5 0.1 0.1\n1 0.5 0.5 0.2 0.2\n1 0.5 0.5 0.5 0.5\n2 0.5 0.5 1 1")
                .text("test/labels/2N.txt", "0 0.5 0.5 1 1")
                .yaml("{classes: [person, car, crowd], ignore: crowd}")
                .report();

        assertThat(report.objects()).isEqualTo(4);
        assertThat(report.counts().get("train"))
                .isEqualTo(new Counts(1, 3, 2, Map.of("person", 1L, "car", 2L), Map.of("day", 1)));
        assertThat(report.boxSizes()).isEqualTo(new BoxSizes(1, 1, 1, 1));
        assertThat(JsonMapper.shared().readValue(JsonMapper.shared().writeValueAsString(report), DatasetReport.class))
                .isEqualTo(report);
    }

    @Test
    void copiesAcrossSplitsAreFoundHoweverTheyWereSaved() {
        Image picture = photograph(1);
        byte[] file = ImageCodec.png(picture);
        Folder folder = new Folder(root)
                .bytes("train/rgb/a.png", file)
                .bytes("train/rgb/b.png", file)
                .bytes("test/rgb/copy.png", file)
                .bytes("test/rgb/padded.png", Arrays.copyOf(file, file.length + 1))
                .bytes("test/rgb/small.jpg", ImageCodec.jpeg(picture.resized(70, 70), 50))
                .image("test/rgb/other.png", photograph(2))
                .with(
                        "train/gt/a.png train/gt/b.png test/gt/copy.png test/gt/padded.png test/gt/small.png test/gt/other.png");

        assertThat(folder.report().problems())
                .allMatch(problem -> problem.message().endsWith("train/rgb/a.png in the split train."))
                .extracting(problem -> problem.file() + " " + problem.kind())
                .containsExactly(
                        "test/rgb/copy.png DUPLICATE",
                        "test/rgb/padded.png DUPLICATE",
                        "test/rgb/small.jpg NEAR_DUPLICATE");
    }

    @Test
    void aSearchAmongManyFindsThePlantedTwinsAndNothingElse() {
        List<Overlap.Item> train =
                IntStream.range(0, 5000).mapToObj(i -> item("train" + i, i, 0)).toList();
        List<Overlap.Item> test = IntStream.range(4950, 7000)
                .mapToObj(i -> item("test" + i, i, 20))
                .toList();

        assertThat(Overlap.between(train, test))
                .containsExactlyElementsOf(IntStream.range(4950, 5000)
                        .mapToObj(i -> new Overlap.Match("test" + i, "train" + i, false))
                        .toList());
    }

    @Test
    void generatedScenesShowNoFalseAlarm() {
        new SceneGenerator(Tasks.DETECTION, 96, 1).write(root, 100, 40);

        assertThat(new Folder(root).report().problems()).isEmpty();
    }

    @Test
    void oneSwappedPairAndCopiedSensorsAreNamed() {
        var folder = new Folder(root);
        for (int i = 0; i < 7; i++) {
            folder.image("rgb/" + i + ".png", photograph(i))
                    .picture("ir/" + i + ".png", 8, 6)
                    .with("gt/" + i + ".png");
        }
        folder.image("ir/0.png", photograph(0))
                .bytes("ir/1.png", ImageCodec.jpeg(photograph(1), 95))
                .picture("rgb/2.png", 8, 6)
                .image("ir/2.png", photograph(2));

        assertThat(folder.report().problems())
                .extracting(problem -> problem.file() + " " + problem.kind())
                .containsExactly("ir/0.png IDENTICAL_SENSORS", "rgb/1.png ALIKE_SENSORS", "rgb/2.png SWAPPED_SENSORS");
    }

    @Test
    void polarityIsEstimatedAfterTheStatedInversion() {
        var folder = new Folder(root);
        for (int i = 0; i < 3; i++) {
            folder.with("rgb/" + i + ".png")
                    .image("depth/" + i + ".png", Fixtures.image(8, 6, (x, _) -> x < 4 ? 0x202020 : 0xC0C0C0))
                    .image("gt/" + i + ".png", Fixtures.image(8, 6, (x, _) -> x < 4 ? 0xFFFFFF : 0));
        }

        assertThat(folder.report().depth()).isEqualTo(new Depth(Near.DARK, 0, 3));
        assertThat(folder.yaml("near: dark").report().depth()).isEqualTo(new Depth(Near.BRIGHT, 3, 0));
        assertThat(folder.yaml("near: bright").report().notes())
                .singleElement()
                .asString()
                .contains("contradict");
    }

    @Test
    void aDrawingShowsTheBoxOnBothSensors(@TempDir Path out) throws IOException {
        Folder folder = new Folder(root)
                .image("rgb/a.png", Fixtures.image(512, 64, (_, _) -> 0))
                .image("ir/a.png", Fixtures.image(256, 32, (_, _) -> 0))
                .with("labels/a.txt")
                .yaml("classes: person");
        Image drawing = Overlays.draw(folder.open().samples("all").get(0), List.of("person"));

        assertThat(IntStream.range(0, 1024).filter(x -> drawing.pixels()[3 * (32 * 1024 + x) + 1] != 0))
                .containsExactly(128, 384, 640, 896);
        assertThat(Overlays.write(folder.open(), 5, out)).isOne();
        assertThat(ImageCodec.colour(Files.readAllBytes(out.resolve("all_a.jpg")))
                        .width())
                .isEqualTo(1024);
        assertThatThrownBy(() -> Overlays.write(folder.open(), 5, root.resolve("drawn")))
                .hasMessageContaining("lies in the dataset");
    }

    /** Smooth shapes with a warm tint. */
    private static Image photograph(int seed) {
        var random = new Random(seed * 0x9E3779B97F4A7C15L);
        return Fixtures.image(12, 9, (_, _) -> 0x010101 * random.nextInt(200) + 0x281400)
                .resized(160, 120);
    }

    private static Overlap.Item item(String name, int seed, int noise) {
        var picture = new Random(seed * 0x9E3779B97F4A7C15L);
        var grain = new Random(name.hashCode());
        byte[] grey = Fixtures.mask(16, 16, (_, _) -> picture.nextInt(200) + grain.nextInt(noise + 1))
                .values();
        return new Overlap.Item(name, name, Base64.getEncoder().encodeToString(grey));
    }
}
