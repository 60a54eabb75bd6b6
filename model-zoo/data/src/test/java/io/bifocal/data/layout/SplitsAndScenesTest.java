package io.bifocal.data.layout;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Folder;
import io.bifocal.data.Problem;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitsAndScenesTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "001\n002",
                "\uFEFF001.PNG\r\n\r\n002.png \r\n",
                "name\n\"001\",\n\"002\",\n,\n",
                "1\n2",
                "./rgb/001.png\nC:\\data\\set\\rgb\\002.png",
                "rgb/001.png\tgt/001.png\nrgb/002.png gt/002.png"
            })
    void listsAsPeopleSaveThemGiveTheSameSplit(String list) {
        Folder folder = pairs("001", "002", "003")
                .text("ImageSets/Main/train.txt", list)
                .text("ImageSets/Main/val.txt", "003");

        assertThat(folder.entries()).isEqualTo("train:001 train:002 val:003");
        assertThat(folder.open().problems()).isEmpty();
    }

    @Test
    void whatListsAndFilesDoNotShareIsReported() {
        Folder folder = pairs("a", "b").text("train.txt", "a\nghost");

        assertThat(folder.entries()).isEqualTo("train:a");
        assertThat(folder.open().problems())
                .extracting(Problem::message)
                .satisfiesExactly(
                        absent -> assertThat(absent).contains("'ghost'"),
                        unlisted -> assertThat(unlisted).contains("'b'"));
        assertThat(folder.yaml("splits: {test: train.txt, train: 1}").entries()).isEqualTo("test:a train:b");
    }

    @Test
    void aSampleOnTwoListsShowsAsALeak() {
        Folder folder = new Folder(root)
                .with("rgb/a.png gt/a.png")
                .text("train.txt", "a")
                .text("test.txt", "a");

        assertThat(folder.report().problems()).extracting(Problem::kind).containsExactly(Problem.Kind.DUPLICATE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,scene\na,night\nb,\"fog, night\"\nc,",
                "\uFEFFField trip; May\r\n\r\nID;File name;Scene;Notes\r\n1;a.png;Night;\r\n2;b.png;fog|night;x\r\n;;;\r\n",
                "image\tnight\tfog\na\t1\t0\nb\tTRUE\tx\nc\t0",
                "file,light,weather\na,night,\nb,night,fog"
            })
    void tablesAsPeopleSaveThemGiveTheSameScenes(String table) {
        assertThat(pairs("a", "b", "c").text("scenes.csv", table).entries())
                .isEqualTo("all:a[night] all:b[fog, night] all:c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{splits: about.csv, scenes: about.csv}",
                "{splits: {train: fog_*, val: rain_*}, scenes: <scene>_#}",
                "{splits: {train: lists/fog.txt, val: lists/rain.txt}, scenes: lists/<scene>.txt}"
            })
    void tablesNamesAndListsSayTheSame(String yaml) {
        Folder folder = pairs("fog_1", "rain_1")
                .text("about.csv", "name,split,weather\nfog_1,Training,fog\nrain_1,valid,rain")
                .text("lists/fog.txt", "fog_1")
                .text("lists/rain.txt", "rain_1");

        assertThat(folder.yaml(yaml).entries()).isEqualTo("train:fog_1[fog] val:rain_1[rain]");
    }

    @Test
    void fractionsKeepNeighboursTogetherAndNeverMoveASample() {
        Map<String, String> first = splits(frames(0, 500).yaml("{splits: {train: 0.7, test: 30%}, sequence: 5}"));
        Map<String, String> later = splits(frames(500, 600));
        Map<String, String> withValidation =
                splits(new Folder(root).yaml("{splits: {test: 0.3, val: 0.1}, sequence: 5}"));

        assertThat(first.values()).filteredOn("test"::equals).hasSizeBetween(110, 190);
        assertThat(IntStream.range(0, 500))
                .allMatch(n -> first.getOrDefault("f" + n, "").equals(first.get("f" + n / 5 * 5)));
        assertThat(later).hasSize(600).containsAllEntriesOf(first);
        assertThat(withValidation)
                .containsValue("val")
                .allSatisfy(
                        (name, split) -> assertThat(split.equals("test")).isEqualTo("test".equals(later.get(name))));
    }

    /** The positions are the first 48 bits of SHA-256: 0.79 for "a", 0.24 for "b", 0.18 for "c". */
    @Test
    void theHashThatStoredVersionsRelyOnStays() {
        Folder folder =
                pairs("a_1", "a_99", "b_1", "c_1").yaml("{splits: {test: 0.2, val: 0.2}, sequence: <sequence>_#}");

        assertThat(folder.entries()).isEqualTo("test:c_1 train:a_1 train:a_99 val:b_1");
    }

    @Test
    void fractionsDivideOnlyTheTrainingFolder() {
        Folder folder = new Folder(root)
                .with("train/rgb/a.png train/gt/a.png train/rgb/c.png train/gt/c.png test/rgb/b.png test/gt/b.png");

        assertThat(folder.yaml("splits: {val: 0.5}").entries()).isEqualTo("test:b train:a val:c");
    }

    @Test
    void tooFewSequencesForASplitAreReportedWithTheFix() {
        assertThat(frames(0, 20).yaml("splits: {test: 0.5, train: 0.5}").open().problems())
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("sequence: 1");
    }

    private Folder frames(int from, int to) {
        return pairs(IntStream.range(from, to).mapToObj(n -> "f" + n).toArray(String[]::new));
    }

    /** Pairing reads no image, so these are empty. */
    private Folder pairs(String... names) {
        var folder = new Folder(root);
        for (String name : names) {
            folder.text("rgb/" + name + ".png", "").text("gt/" + name + ".png", "");
        }
        return folder;
    }

    private static Map<String, String> splits(Folder folder) {
        return folder.open().entries().stream().collect(toMap(Entry::name, Entry::split));
    }
}
