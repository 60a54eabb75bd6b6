package io.bifocal.data.dataset;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Batch;
import io.bifocal.data.Fixtures;
import io.bifocal.data.Folder;
import io.bifocal.data.Problem;
import io.bifocal.data.Sample;
import io.bifocal.data.TrainingView;
import io.bifocal.data.detection.Box;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.image.Calibration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatasetFolderTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({
        "40, 30, 20, 15, 80, 60, ''",
        "40, 40, 40, 40, 96, 108, ''",
        "40, 30, 30, 40, 40, 30, T/a.png",
        "40, 30, 40, 30, 30, 40, GT/a.png"
    })
    void sizesMayDifferButShapesMayNot(
            int width, int height, int auxWidth, int auxHeight, int maskWidth, int maskHeight, String refused) {
        Folder folder = new Folder(root)
                .picture("RGB/a.png", width, height)
                .picture("T/a.png", auxWidth, auxHeight)
                .picture("GT/a.png", maskWidth, maskHeight);

        assertThat(folder.report().problems())
                .extracting(Problem::file)
                .isEqualTo(refused.isEmpty() ? List.of() : List.of(refused));
    }

    @ParameterizedTest
    @CsvSource({"RGB, rgb", "T, aux"})
    void oneSensorIsADatasetAndTheOtherIsBlack(String images, String sensor) {
        DatasetFolder folder = new Folder(root)
                .image(images + "/a.png", Fixtures.noise(8, 6, 1))
                .with("GT/a.png")
                .open();
        var view = new TrainingView(folder.samples("all"), 16, Fixtures.NONE, 1, 1);
        Batch batch = folder.task().trainingBatch(view, 0, new int[] {0});

        assertThat(folder.problems()).isEmpty();
        assertThat(folder.sensors()).containsExactly(sensor);
        assertThat(sensor.equals("rgb") ? batch.rgb() : batch.aux())
                .isEqualTo(Fixtures.noise(8, 6, 1).resized(16, 16).pixels());
        assertThat(sensor.equals("rgb") ? batch.aux() : batch.rgb()).containsOnly(0);
    }

    @Test
    void aStoredSampleOutlivesItsFolderWithItsCalibration(@TempDir Path store) throws IOException {
        DatasetFolder folder = new Folder(root)
                .image("vi/01N.png", Fixtures.noise(8, 6, 1))
                .image("ir/01N.png", Fixtures.image(5, 6, (_, _) -> 0x0A0A0A))
                .with("labels/01N.txt")
                .yaml("{classes: person, near: dark, homography: [[1, 0, 2], [0, 1, 0], [0, 0, 1]]}")
                .open();
        CheckedEntry checked = folder.check(folder.entries().getFirst());
        for (var file : checked.files().entrySet()) {
            Files.write(store.resolve(file.getKey()), file.getValue());
        }
        for (Path file : folder.entries().getFirst().files()) {
            Files.delete(file);
        }
        Outcome outcome = Outcome.fromJson(checked.outcome().toJson());
        SampleRecord stored = requireNonNull(outcome.sample());
        Sample sample = new StoredSamples(List.of(stored), store::resolve).get(0);

        assertThat(outcome).isEqualTo(checked.outcome());
        assertThat(stored.scenes()).containsExactly("night");
        assertThat(sample.rgb().pixels()).isEqualTo(Fixtures.noise(8, 6, 1).pixels());
        assertThat(sample.aux().pixels())
                .isEqualTo(Fixtures.image(8, 6, (x, _) -> x < 2 || x > 6 ? 0 : 0xF5F5F5)
                        .pixels());
        assertThat(sample.label()).isEqualTo(new Boxes(List.of(new Box(0, 0.25, 0.25, 0.75, 0.75))));
    }

    @Test
    void aRecipeChangesWithTheRulesButNotWithThePlace(@TempDir Path other) {
        String files = "vi/a.png ir/a.png labels/a.xml";
        String recipe = recipe(new Folder(root).with(files));

        assertThat(recipe(new Folder(other).with(files))).isEqualTo(recipe);
        assertThat(List.of(
                        "range: [0, 99]", "rename: {person: man}", "border: 1", "splits: {test: 1}", "scenes: <scene>"))
                .allSatisfy(
                        yaml -> assertThat(recipe(new Folder(root).yaml(yaml))).isNotEqualTo(recipe));
    }

    @Test
    void theFirstStoredFormatKeepsItsBytes() {
        String line = """
                {"format":"sample/1","name":"1D","split":"train","scenes":["day"],"width":8,"height":6,"rgb":"aa",\
                "aux":"bb","mask":null,"boxes":[{"classId":2,"x1":0.1,"y1":0.2,"x2":0.3,"y2":0.4}]}""";
        SampleRecord stored = SampleRecord.fromJson(line);

        assertThat(stored.toJson()).isEqualTo(line);
        assertThat(stored.with(Calibration.NONE.with(Calibration.Near.DARK)).toJson())
                .endsWith("],\"calibration\":{\"near\":\"dark\"}}");
        assertThat(stored.renumbered(new int[] {-1, -1, 0}).boxes())
                .extracting(Box::classId)
                .containsExactly(0);
        assertThat(stored.renumbered(new int[] {0, 1, -1}).boxes()).isEmpty();
    }

    private static String recipe(Folder folder) {
        DatasetFolder open = folder.open();
        return open.recipe(open.entries().getFirst());
    }
}
