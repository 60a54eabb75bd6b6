package io.bifocal.workers;

import static io.bifocal.workers.Installation.add;
import static io.bifocal.workers.Installation.bean;
import static io.bifocal.workers.Installation.count;
import static io.bifocal.workers.Installation.ended;
import static io.bifocal.workers.Installation.eventually;
import static io.bifocal.workers.Installation.scenes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Tasks;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.layout.Entry;
import io.bifocal.data.report.DatasetReport;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.artifact.Sha256;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetVersion;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.registry.dataset.StoredSample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;

class DatasetImportTest {
    @Test
    void aVersionIsNamedByItsContentAndOutlivesItsFolder() throws IOException {
        Path folder = scenes("first", Tasks.DETECTION, 10, 3, 2);
        DatasetImport first = add("roads", folder);
        assertThat(first.version().splits()).isEqualTo(Map.of("train", 3, "test", 2));
        assertThat(first.version().objects())
                .isEqualTo(DatasetReport.of(DatasetFolder.open(folder)).objects());

        Files.writeString(DatasetFolder.open(folder).entries().getFirst().label(), "0 0.5 0.5 0.25 0.25\n");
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
        Path broken = DatasetFolder.open(folder).entries().getLast().aux();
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
    void anImportThatFailsMidwayGoesOnFromItsLastChunkToTheSameDigest() throws IOException {
        Path folder = scenes("large", Tasks.DETECTION, 13, 69, 1);
        Entry last = DatasetFolder.open(folder).entries().getLast();
        Path obstacle = Files.createDirectories(bean(ArtifactStore.class).path(Sha256.of(last.rgb())));

        DatasetImport request = bean(Submissions.class).addDataset("large", folder);
        String steps =
                "batch_step_execution join batch_job_execution_params using (job_execution_id) where parameter_value like ? and ";
        eventually(() -> count(steps + "status = 'FAILED'", request.id() + "%"), failed -> failed > 0);
        Files.delete(obstacle);
        DatasetVersion version = ended(request).version();

        assertThat(version.samples()).isEqualTo(70);
        assertThat(count(steps + "status = 'COMPLETED' and read_count = 6", request.id() + "%"))
                .isOne();
        assertThat(add("large-at-once", folder).version().digest()).isEqualTo(version.digest());
    }
}
