package io.bifocal.data.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Batch;
import io.bifocal.data.Fixtures;
import io.bifocal.data.Problem;
import io.bifocal.data.Sample;
import io.bifocal.data.TrainingView;
import io.bifocal.data.detection.Box;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.image.ImageCodec;
import io.bifocal.data.layout.Entry;
import io.bifocal.data.report.DatasetReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatasetFolderTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({
        "detection/MSRS, detection, 301, 1228, 0",
        "saliency/VT5000-sample, saliency, 16, 0, 5",
        "saliency/SSD-sample, saliency, 3, 0, 0"
    })
    void realDatasetsAreCounted(String path, String task, int samples, int objects, int problems) {
        DatasetReport report = DatasetReport.of(DatasetFolder.open(Fixtures.shared(path)));

        assertThat(report.task()).isEqualTo(task);
        assertThat(report.samples()).isEqualTo(samples);
        assertThat(report.objects()).isEqualTo(objects);
        assertThat(report.problems())
                .filteredOn(problem -> problem.kind().leavesOut())
                .filteredOn(problem -> problem.kind().leavesOut())
                .hasSize(problems);
    }

    @Test
    void filesPairByNameInAnyCaseAndJunkIsIgnored() throws IOException {
        pictures(
                "Rgb/ROAD.PNG", "DEPTH/road.png", "gt/Road.png", "Rgb/._ROAD.PNG", "gt/Thumbs.db", "__MACOSX/gt/a.png");
        DatasetFolder folder = DatasetFolder.open(root);

        assertThat(folder.problems()).isEmpty();
        assertThat(folder.entries())
                .containsExactly(new Entry(
                        "ROAD",
                        "all",
                        List.of(),
                        root.resolve("Rgb/ROAD.PNG"),
                        root.resolve("DEPTH/road.png"),
                        root.resolve("gt/Road.png")));
    }

    @Test
    void everyFileThatIsLeftOutIsNamed() throws IOException {
        pictures("train/RGB/a.png", "train/T/a.png", "train/GT/a.png");
        pictures("train/RGB/lonely.png", "train/GT/lonely.png", "train/T/orphan.png");
        pictures("train/RGB/twice.png", "train/RGB/twice.jpg", "train/T/twice.png", "train/GT/twice.png");
        pictures("train/RGB/b.webp", "train/RGB/more/c.png", "test/RGB/d.png", "val/photos/e.png");
        pictures("train/RGB/text.png", "train/GT/text.png");
        write("train/T/text.png", "not a picture");
        DatasetReport report = DatasetReport.of(DatasetFolder.open(root));

        assertThat(report.splits()).isEqualTo(Map.of("train", 1));
        assertThat(report.problems())
                .filteredOn(problem -> problem.kind().leavesOut())
                .extracting(Problem::file)
                .containsExactlyInAnyOrder(
                        "train/RGB/lonely.png",
                        "train/T/orphan.png",
                        "train/RGB/twice.jpg",
                        "train/RGB/b.webp",
                        "train/RGB/more",
                        "train/T/text.png",
                        "test",
                        "val");
    }

    @ParameterizedTest
    @CsvSource({
        "40, 30, 20, 15, 80, 60, ''",
        "40, 40, 40, 40, 96, 108, ''",
        "40, 30, 30, 40, 40, 30, T/a.png",
        "40, 30, 40, 30, 30, 40, GT/a.png"
    })
    void sizesMayDifferButShapesMayNot(
            int width, int height, int auxWidth, int auxHeight, int maskWidth, int maskHeight, String refused)
            throws IOException {
        picture("RGB/a.png", width, height);
        picture("T/a.png", auxWidth, auxHeight);
        picture("GT/a.png", maskWidth, maskHeight);

        assertThat(DatasetReport.of(DatasetFolder.open(root)).problems())
                .filteredOn(problem -> problem.kind().leavesOut())
                .extracting(Problem::file)
                .isEqualTo(refused.isEmpty() ? List.of() : List.of(refused));
    }

    @ParameterizedTest
    @CsvSource({"RGB, rgb", "T, aux"})
    void oneSensorIsADatasetAndTheOtherIsBlack(String images, String sensor) throws IOException {
        pictures(images + "/a.png", "GT/a.png");
        DatasetFolder folder = DatasetFolder.open(root);
        SampleRecord stored = folder.check(folder.entries().getFirst()).sample();
        var view = new TrainingView(folder.samples("all"), 16, Fixtures.NONE, 1, 1);
        Batch batch = folder.task().trainingBatch(view, 0, new int[] {0});

        assertThat(folder.problems()).isEmpty();
        assertThat(folder.sensors()).containsExactly(sensor);
        assertThat(SampleRecord.fromJson(stored.toJson())).isEqualTo(stored);
        assertThat(sensor.equals("rgb") ? batch.rgb() : batch.aux())
                .isEqualTo(Fixtures.noise(8, 6, 1).resized(16, 16).pixels());
        assertThat(sensor.equals("rgb") ? batch.aux() : batch.rgb()).containsOnly(0);
    }

    @Test
    void aSensorInAFolderOfUnknownNameIsNotLostInSilence() throws IOException {
        pictures("RGB/a.png", "heat/a.png", "GT/a.png");

        assertThat(DatasetFolder.open(root).problems())
                .extracting(Problem::file)
                .containsExactly("heat");
    }

    @Test
    void oneBadBoxKeepsItsWholePairOut() throws IOException {
        detectionPair("0 0.5 0.5 0.5 0.5\n7 0.5 0.5 0.5 0.5");
        DatasetFolder folder = DatasetFolder.open(root);
        CheckedEntry checked = folder.check(folder.entries().getFirst());

        assertThat(checked.sample()).isNull();
        assertThat(checked.problems()).extracting(Problem::file).containsExactly("labels/01N.txt");
    }

    @Test
    void aStoredSampleOutlivesItsFolder(@TempDir Path store) throws IOException {
        detectionPair("0 0.5 0.5 0.5 0.5");
        DatasetFolder folder = DatasetFolder.open(root);
        CheckedEntry checked = folder.check(folder.entries().getFirst());
        for (var file : checked.files().entrySet()) {
            Files.write(store.resolve(file.getKey()), file.getValue());
        }
        Files.delete(root.resolve("labels/01N.txt"));
        SampleRecord stored = SampleRecord.fromJson(checked.sample().toJson());
        Sample sample = new StoredSamples(List.of(stored), store::resolve).get(0);

        assertThat(stored.scenes()).containsExactly("night");
        assertThat(sample.rgb().pixels()).isEqualTo(Fixtures.noise(8, 6, 1).pixels());
        assertThat(sample.label()).isEqualTo(new Boxes(List.of(new Box(0, 0.25, 0.25, 0.75, 0.75))));
    }

    @Test
    void theFirstStoredFormatKeepsItsBytes() {
        String line = """
                {"format":"sample/1","name":"1D","split":"train","scenes":["day"],"width":8,"height":6,"rgb":"aa",\
                "aux":"bb","mask":null,"boxes":[{"classId":2,"x1":0.1,"y1":0.2,"x2":0.3,"y2":0.4}]}""";

        assertThat(SampleRecord.fromJson(line).toJson()).isEqualTo(line);
    }

    @ParameterizedTest
    @CsvSource({
        "photos/a.png, holds no dataset",
        "photos/a.png GT/a.png, no folder of images",
        "RGB/a.png T/a.png, neither masks nor",
        "RGB/a.png GT/a.png labels/a.txt, task is unclear",
        "RGB/a.png T/a.png depth/a.png GT/a.png, Rename or move one",
        "RGB/a.png train/RGB/a.png, split folders",
        "vi/a.png ir/a.png labels/a.txt, no classes.txt"
    })
    void aFolderThatCannotBeReadOneWayIsRefused(String files, String cause) throws IOException {
        pictures(files.split(" "));

        assertThatThrownBy(() -> DatasetFolder.open(root))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void classListsThatDisagreeAreRefused() throws IOException {
        detectionPair("");
        write("classes.txt", "boat");

        assertThatThrownBy(() -> DatasetFolder.open(root)).hasMessageContaining("different classes");
    }

    private void detectionPair(String labels) throws IOException {
        pictures("vi/01N.png");
        picture("ir/01N.png", 4, 3);
        write("labels/01N.txt", labels);
        write("labels/classes.txt", "person");
    }

    private void pictures(String... paths) throws IOException {
        for (String path : paths) {
            picture(path, 8, 6);
        }
    }

    private void picture(String path, int width, int height) throws IOException {
        Files.write(place(path), ImageCodec.png(Fixtures.noise(width, height, 1)));
    }

    private void write(String path, String text) throws IOException {
        Files.writeString(place(path), text);
    }

    private Path place(String path) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        return root.resolve(path);
    }
}
