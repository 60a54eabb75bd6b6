package io.bifocal.data.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.Fixtures;
import io.bifocal.data.Folder;
import io.bifocal.data.Problem;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.detection.Box;
import io.bifocal.data.label.LabelRules;
import io.bifocal.data.report.DatasetReport;
import io.bifocal.data.report.Depth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parts of public datasets, as they were published or copied by others. */
class RealSamplesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            detection/MSRS           | folders      | {train=241, val=60} | 1228 | {day=149, night=152}   | 0
            detection/FLIR-Aligned   | FLIR-Aligned | {train=40, test=20} | 514  | {day=30, night=30}     | 0
            detection/KAIST          | KAIST        | {test=9}            | 34   | {day=4, night=5}       | 0
            detection/LLVIP          | LLVIP        | {train=8}           | 38   | {}                     | 0
            detection/M3FD           | M3FD         | {val=2}             | 16   | {challenge=1, night=1} | 0
            detection/VEDAI          | VEDAI        | {all=3}             | 14   | {}                     | 0
            saliency/DES-sample      | DES          | {all=5}             | 0    | {}                     | 0
            saliency/DUT-RGBD-sample | DUT-RGBD     | {train=4, test=3}   | 0    | {}                     | 4
            saliency/SSD-224         | SSD          | {all=8}             | 0    | {}                     | 0
            saliency/SSD-sample      | SSD          | {all=3}             | 0    | {}                     | 0
            saliency/VT5000-sample   | VT5000       | {all=16}            | 0    | {}                     | 5
            """)
    void eachIsReadAsItIs(String path, String layout, String splits, long objects, String scenes, int unpaired) {
        DatasetReport report = report(path);
        Map<String, Integer> byScene = new TreeMap<>();
        report.counts()
                .values()
                .forEach(split -> split.scenes().forEach((name, n) -> byScene.merge(name, n, Integer::sum)));

        assertThat(report.layout()).isEqualTo(layout);
        assertThat(report.sensors()).containsExactly("rgb", "aux");
        assertThat(report.splits()).hasToString(splits);
        assertThat(report.objects()).isEqualTo(objects);
        assertThat(byScene).hasToString(scenes);
        assertThat(report.problems())
                .extracting(Problem::kind)
                .filteredOn(kind -> kind != Problem.Kind.NOT_FOUND && kind != Problem.Kind.EMPTY_SPLIT)
                .hasSize(unpaired)
                .allMatch(Problem.Kind.MISSING_PARTNER::equals);
    }

    @Test
    void aPictureAloneIsRefusedWithWhatItLacks() {
        Path folder = Fixtures.shared("detection/DroneVehicle");

        assertThatThrownBy(() -> DatasetFolder.open(folder)).hasMessageContainingAll("00001_s.jpg", "needs", "labels");
    }

    /** Listing reads no image, so empty files stand in for the 4,200 pairs. */
    @Test
    void allOfM3fdsLabelsAndOverlappingScenesArrive(@TempDir Path root) throws IOException {
        Path meta = Fixtures.shared("detection/M3FD/meta");
        var copy = new Folder(root);
        try (Stream<Path> files = Files.list(meta)) {
            for (Path file : files.toList()) {
                copy.bytes("meta/" + file.getFileName(), Files.readAllBytes(file));
            }
        }
        for (String name : Files.readAllLines(meta.resolve("all.txt"))) {
            copy.text("Vis/" + name + ".png", "").text("Ir/" + name + ".png", "");
        }
        Layout layout = Layout.of(root, null);
        LabelRules rules = Objects.requireNonNull(layout.reading().labels());
        List<Entry> entries = layout.entries();
        Stream<Box> boxes = entries.stream()
                .map(entry -> Objects.requireNonNull(entry.annotation()))
                .flatMap(
                        one -> rules
                                .boxes(one, new LabelRules.Frame(one.width(), one.height(), 0, "all"), new HashMap<>())
                                .stream());

        assertThat(layout.problems()).isEmpty();
        assertThat(counted(boxes.map(box -> rules.classes().names().get(box.classId()))))
                .as("34,407 in all")
                .hasToString("{Bus=700, Car=18296, Lamp=2405, Motorcycle=521, People=11477, Truck=1008}");
        assertThat(counted(entries.stream().map(Entry::split))).hasToString("{test=840, train=2727, val=633}");
        assertThat(counted(entries.stream().flatMap(entry -> entry.scenes().stream())))
                .hasToString("{challenge=762, daytime=1513, night=736, overcast=1141}");
        assertThat(entries).filteredOn(entry -> entry.scenes().size() == 2).hasSize(63);
        assertThat(entries).filteredOn(entry -> entry.scenes().isEmpty()).hasSize(111);
    }

    @Test
    void kaistsTextAndXmlLabelsAgree() {
        Path root = Fixtures.shared("detection/KAIST");
        DatasetFolder text = DatasetFolder.open(root);
        DatasetFolder xml = DatasetFolder.open(root, "labels: annotations-xml-new/<set>/<video>/<name>.xml");

        assertThat(text.entries().getFirst().label()).hasExtension("txt");
        assertThat(xml.entries().getFirst().label()).hasExtension("xml");
        for (int i = 0; i < 9; i++) {
            assertThat(Folder.boxes(xml, "test", i)).hasSameElementsAs(Folder.boxes(text, "test", i));
        }
    }

    @Test
    void twoCopiesOfSsdHaveOppositePolarityUntilOneStatesIt() {
        Depth bright = Objects.requireNonNull(report("saliency/SSD-224").depth());
        Depth dark = Objects.requireNonNull(report("saliency/SSD-sample").depth());
        Depth inverted = Objects.requireNonNull(
                DatasetReport.of(DatasetFolder.open(Fixtures.shared("saliency/SSD-sample"), "near: dark"))
                        .depth());

        assertThat(Depth.conflict(Map.of("asif", bright, "d3net", dark)).orElseThrow())
                .contains("bright in asif and dark in d3net");
        assertThat(Depth.conflict(Map.of("asif", bright, "d3net", inverted))).isEmpty();
    }

    @Test
    void dutsFourPicturesInBothSplitsAreFoundOnceTheyHaveMasks(@TempDir Path root) throws IOException {
        Path original = Fixtures.shared("saliency/DUT-RGBD-sample");
        var copy = new Folder(root);
        try (Stream<Path> files = Files.walk(original)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String path = original.relativize(file).toString();
                copy.bytes(path, Files.readAllBytes(file));
                copy.bytes(path.replace("train_data/train_masks", "test_data/gts"), Files.readAllBytes(file));
            }
        }

        assertThat(copy.report().problems())
                .extracting(Problem::kind)
                .hasSize(4)
                .containsOnly(Problem.Kind.DUPLICATE);
    }

    @Test
    void neighbouringFramesAcrossSplitsAreNearDuplicates() {
        String everyOther = "splits: {train: '*(1|3|5|7)', test: '*(2|4|6|8)'}";
        DatasetReport report = DatasetReport.of(DatasetFolder.open(Fixtures.shared("detection/LLVIP"), everyOther));

        assertThat(report.problems())
                .extracting(Problem::kind)
                .hasSizeGreaterThanOrEqualTo(3)
                .containsOnly(Problem.Kind.NEAR_DUPLICATE);
    }

    @ParameterizedTest
    @CsvSource({"detection/LLVIP, infrared/<split>, visible/<split>", "saliency/VT5000-sample, T, RGB"})
    void swappedFoldersAreNoticed(String path, String rgb, String aux) {
        DatasetFolder swapped = DatasetFolder.open(Fixtures.shared(path), "rgb: %s\naux: %s".formatted(rgb, aux));

        assertThat(DatasetReport.of(swapped).problems())
                .extracting(Problem::kind)
                .containsOnlyOnce(Problem.Kind.SWAPPED_SENSORS);
    }

    private static DatasetReport report(String path) {
        return DatasetReport.of(DatasetFolder.open(Fixtures.shared(path)));
    }

    private static Map<String, Long> counted(Stream<String> values) {
        return values.collect(Collectors.groupingBy(value -> value, TreeMap::new, Collectors.counting()));
    }
}
