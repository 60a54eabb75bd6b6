package io.bifocal.workers;

import static io.bifocal.workers.Installation.add;
import static io.bifocal.workers.Installation.bean;
import static io.bifocal.workers.Installation.count;
import static io.bifocal.workers.Installation.ended;
import static io.bifocal.workers.Installation.eventually;
import static io.bifocal.workers.Installation.scenes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Tasks;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.dataset.SampleRecord;
import io.bifocal.data.report.DatasetReport;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.artifact.Bucket;
import io.bifocal.registry.artifact.Buckets;
import io.bifocal.registry.artifact.S3Address;
import io.bifocal.registry.dataset.ClassList;
import io.bifocal.registry.dataset.Comparison;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetVersion;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.registry.dataset.StoredSample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.FileSystemUtils;

class DatasetImportTest {
    @Test
    void aVersionIsNamedByItsContentAndOutlivesItsFolder() throws IOException {
        Path folder = scenes("first", Tasks.DETECTION, 10, 3, 2);
        DatasetImport first = add("roads", folder);
        assertThat(first.version().splits()).isEqualTo(Map.of("train", 3, "test", 2));
        assertThat(first.version().objects())
                .isEqualTo(DatasetReport.of(DatasetFolder.open(folder)).objects());

        Files.writeString(folder.resolve("train/labels/train_00000D.txt"), "0 0.5 0.5 0.25 0.25\n");
        assertThat(add("roads", folder).version().reference()).isEqualTo("roads@2");

        FileSystemUtils.deleteRecursively(folder);
        assertThat(bean(Datasets.class).samples(first.version().id(), "train"))
                .flatMap(StoredSample::files)
                .hasSize(6)
                .allMatch(file -> bean(ArtifactStore.class).isSound((Artifact) file));

        DatasetImport again = add("roads", scenes("same again", Tasks.DETECTION, 10, 3, 2));
        assertThat(again.newVersion()).isFalse();
        assertThat(bean(Datasets.class).versions("roads"))
                .extracting(DatasetVersion::version)
                .containsExactly(1, 2);
    }

    @Test
    void aBrokenPairIsLeftOutAndReported() throws IOException {
        Path folder = scenes("broken", Tasks.SALIENCY, 11, 3, 1);
        Path broken = folder.resolve("train/T/train_00002D.png");
        Files.writeString(broken, "not an image");

        DatasetImport result = add("broken", folder);

        assertThat(result.version().samples()).isEqualTo(3);
        assertThat(result.problems())
                .extracting(DatasetImport.Problem::file)
                .containsExactly(folder.relativize(broken).toString());
    }

    @Test
    void aFolderThatIsNoDatasetFailsWithTheReason() {
        DatasetImport result = add("nothing", Installation.DATA.resolve("missing"));

        assertThat(result.status()).isEqualTo(Status.FAILED);
        assertThat(result.error()).endsWith("missing is not a folder.");
    }

    @Test
    void nothingIsReadFromOutsideTheDataRoots() throws IOException {
        Path folder = scenes("linked", Tasks.DETECTION, 12, 2, 1);
        Path outside = Files.move(folder.resolve("classes.txt"), Installation.ROOT.resolve("classes.txt"));
        Files.createSymbolicLink(folder.resolve("classes.txt"), outside);

        assertThat(add("linked", folder).error()).contains("classes.txt leads outside the data roots");
        assertThatThrownBy(() -> add("above", Installation.DATA.resolve("../artifacts")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("outside the data roots");
    }

    @Test
    void onlyWhatHasChangedIsReadAndStoredAgain() throws IOException {
        Path folder = scenes("growing", Tasks.DETECTION, 14, 6, 2);
        Path label = folder.resolve("train/labels/train_00000D.txt");
        Files.writeString(label, "0 0.5 0.5 0.25 0.25\n");
        Instant written = Instant.now();
        eventually(Instant::now, now -> now.isAfter(written.plusSeconds(2)));
        DatasetVersion first = add("growing", folder).version();
        Set<String> stored = storedFiles();

        DatasetImport again = add("growing", folder);
        assertThat(again.version()).isEqualTo(first);
        assertThat(entriesRead(again)).isZero();
        assertThat(storedFiles()).isEqualTo(stored);

        // An edit that keeps the size and the time of modification, a new pair, and a pair that changes sides.
        FileTime modified = Files.getLastModifiedTime(label);
        Files.setLastModifiedTime(Files.writeString(label, "1 0.5 0.5 0.25 0.25\n"), modified);
        move(scenes("new pair", Tasks.DETECTION, 15, 7, 0).resolve("train"), folder.resolve("train"), "train_00006D");
        move(folder.resolve("train"), folder.resolve("test"), "train_00001N");
        long samples = count("sample");
        DatasetImport grown = add("growing", folder);

        assertThat(entriesRead(grown)).isEqualTo(3);
        assertThat(storedFiles()).containsAll(stored).hasSize(stored.size() + 2);
        assertThat(count("sample")).isEqualTo(samples + 3);
        Comparison changes = Comparison.of(first, grown.version(), bean(Datasets.class));
        assertThat(changes.unchanged()).isEqualTo(6);
        assertThat(changes.added()).containsExactly("train/train_00006D");
        assertThat(changes.changed())
                .containsExactly(
                        new Comparison.Change("train/train_00000D", "train/train_00000D", List.of("boxes")),
                        new Comparison.Change("train/train_00001N", "test/train_00001N", List.of("split")));
        assertThat(Comparison.of(grown.version(), first, bean(Datasets.class)).removed())
                .isEqualTo(changes.added());
    }

    @Test
    void aDescriptionNamesTheClassesAndBoxesFollowThemIntoAnotherList() throws IOException {
        Path folder = scenes("described", Tasks.DETECTION, 17, 1, 0);
        Files.delete(folder.resolve("classes.txt"));
        Files.writeString(
                folder.resolve("train/labels/train_00000D.txt"), "0 .5 .5 .2 .2\n1 .5 .5 .3 .3\n2 .5 .5 .4 .4\n");

        DatasetVersion version = ended(
                        bean(Submissions.class).addDataset("described", folder.toString(), "classes: [ant, bee, cow]"))
                .version();

        assertThat(bean(Datasets.class).records(version, "train", new ClassList(List.of("Cow", "dog", "ant"))))
                .flatMap(SampleRecord::boxes)
                .extracting("classId")
                .containsExactly(2, 0);
    }

    @Test
    void anS3PrefixGivesTheVersionThatItsFolderGives() throws IOException {
        Path folder = scenes("cloud", Tasks.DETECTION, 16, 3, 2);
        String prefix = Installation.BUCKET + "/a cloud+é";
        Bucket bucket = bean(Buckets.class).open(S3Address.parse(prefix));
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                bucket.upload(folder.relativize(file).toString(), Files.readAllBytes(file));
            }
        }

        DatasetImport first = add("cloud", prefix);
        assertThat(first.error()).isNull();
        assertThat(first.version().digest())
                .isEqualTo(add("ground", folder).version().digest());

        bucket.upload("test/vi/test_00000D.png", "not an image".getBytes(UTF_8));
        DatasetImport second = add("cloud", prefix);
        assertThat(entriesRead(second)).isOne();
        assertThat(second.problems()).extracting(DatasetImport.Problem::file).contains("test/vi/test_00000D.png");
        assertThat(add("cloud", prefix + "/test/vi").error()).contains(prefix + "/test/vi");
        assertThat(add("cloud", prefix + "/absent").error()).contains("holds no objects");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            s3://bifocal,                 outside the data roots
            s3://bifocal/data-private,    outside the data roots
            s3://other/data,              outside the data roots
            s3://bifocal/data/../private, must have the form
            """)
    void nothingIsReadFromOutsideTheConfiguredPrefix(String source, String message) {
        assertThatThrownBy(() -> add("outside", source))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private static long entriesRead(DatasetImport request) {
        return count("checked_entry where import_id = ?", request.id());
    }

    /** By inode, which a second copy would change. */
    private static Set<String> storedFiles() throws IOException {
        var files = new HashSet<String>();
        try (Stream<Path> paths = Files.walk(Installation.ROOT.resolve("artifacts/sha256"))) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.add(file + " " + Files.getAttribute(file, "unix:ino"));
            }
        }
        return files;
    }

    private static void move(Path from, Path to, String name) throws IOException {
        for (String file : List.of("vi/" + name + ".png", "ir/" + name + ".png", "labels/" + name + ".txt")) {
            Files.move(from.resolve(file), to.resolve(file));
        }
    }
}
