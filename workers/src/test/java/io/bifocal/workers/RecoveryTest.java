package io.bifocal.workers;

import static io.bifocal.workers.Installation.add;
import static io.bifocal.workers.Installation.bean;
import static io.bifocal.workers.Installation.count;
import static io.bifocal.workers.Installation.ended;
import static io.bifocal.workers.Installation.eventually;
import static io.bifocal.workers.Installation.experiment;
import static io.bifocal.workers.Installation.scenes;
import static io.bifocal.workers.Installation.submit;
import static io.bifocal.workers.Installation.succeeded;
import static io.bifocal.workers.Installation.withoutWorker;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Tasks;
import io.bifocal.registry.Database;
import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.dataset.DatasetVersion;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.registry.dataset.StoredSample;
import io.bifocal.registry.experiment.Checkpoints;
import io.bifocal.registry.experiment.CurvePoint;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Stage;
import io.bifocal.registry.experiment.StageName;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowStub;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RecoveryTest {
    private static final int STEPS = 24;
    private static final String FILE = """
            model: {name: ldfe, preset: nano}
            data: {train: lanes/train, test: []}
            training: {epochs: 12, imageSize: 64, batchSize: 2}
            export: {onnx: false}
            """;

    @BeforeAll
    static void addData() {
        add("lanes", scenes("lanes", Tasks.DETECTION, 3, 4, 2));
    }

    @Test
    void aRunWhoseWorkerStopsAndWhoseCheckpointIsDamagedEndsWithTheSameWeights() {
        Experiment undisturbed = succeeded(submit(FILE));

        String id = submit(FILE);
        eventually(() -> count("checkpoint where experiment_id = ?", id), saved -> saved > 0);
        withoutWorker(() -> {
            Checkpoints.Saved newest = bean(Checkpoints.class).newestSound(id).orElseThrow();
            assertThat(newest.step())
                    .as("the checkpoint written on stopping")
                    .isEqualTo(experiment(id).step())
                    .isLessThan(STEPS);
            damage(newest.sha256());
        });
        Experiment resumed = succeeded(id);

        assertThat(resumed.weightsSha256()).isEqualTo(undisturbed.weightsSha256());
        assertThat(resumed.stage(StageName.TRAIN).attempts())
                .extracting(Stage.AttemptRecord::error)
                .containsExactly("The worker was stopped.", null);
        List<CurvePoint> curve = curve(id);
        assertThat(curve)
                .hasSize(STEPS)
                .extracting(CurvePoint::values)
                .isEqualTo(
                        curve(undisturbed.id()).stream().map(CurvePoint::values).toList());
        assertThat(curve.getFirst().time())
                .as("step 1 was not taken again")
                .isBefore(resumed.stage(StageName.TRAIN).attempts().getLast().startedAt());
        assertThat(count("checkpoint where experiment_id = ?", id)).isZero();
    }

    @Test
    void aSubmissionThatIsDispatchedAgainGetsNoSecondWorkflow() {
        String id = submit(FILE, "pools.train=no-such-pool");
        Callable<Long> dispatched = () -> count("open_workflow where subject_id = ? and started", id);
        eventually(dispatched, rows -> rows == 1);
        String run = workflow(id).describe().getExecution().getRunId();

        // As if the program had died between starting the workflow and noting that it had.
        bean(Database.class).update("update open_workflow set started = false where subject_id = ?", id);
        eventually(dispatched, rows -> rows == 1);

        assertThat(workflow(id).describe().getExecution().getRunId()).isEqualTo(run);
    }

    @Test
    void aDatasetIsAddedDuringATrainingAndATerminatedWorkflowEndsItsRecord() {
        String id = submit(FILE, "training.epochs=10000");
        eventually(() -> experiment(id).step(), step -> step > 0);
        assertThat(add("meanwhile", scenes("meanwhile", Tasks.SALIENCY, 4, 2, 1))
                        .status())
                .isEqualTo(Status.SUCCEEDED);

        workflow(id).terminate("by the test");

        Experiment ended = ended(id);
        assertThat(ended.status()).isEqualTo(Status.CANCELLED);
        assertThat(ended.stages()).allMatch(stage -> stage.status().finished());
    }

    @Test
    void aCancelledWorkflowEndsItsRecord() {
        String id = submit(FILE, "pools.train=no-such-pool");
        eventually(() -> experiment(id).stage(StageName.PREPARE).status(), Status::finished);
        assertThat(experiment(id).status()).isEqualTo(Status.QUEUED);

        workflow(id).cancel();

        assertThat(ended(id).status()).isEqualTo(Status.CANCELLED);
    }

    @Test
    void damagedDataIsFoundBeforeTrainingAndMendedByAddingItAgain() {
        Path folder = scenes("rotten", Tasks.DETECTION, 5, 2, 1);
        DatasetVersion version = add("rotten", folder).version();
        StoredSample sample =
                bean(Datasets.class).samples(version.id(), "train").getLast();
        damage(sample.imageSha256());

        Experiment failed = ended(submit(FILE, "data.train=rotten"));
        assertThat(failed.error())
                .startsWith("The stored copy of " + sample.name() + " in rotten@1/train is missing or damaged");
        assertThat(failed.stage(StageName.PREPARE).attempts()).hasSize(1);

        add("rotten", folder);
        assertThat(sample.files()).allMatch(bean(ArtifactStore.class)::isSound);
    }

    private static WorkflowStub workflow(String id) {
        return bean(WorkflowClient.class).newUntypedWorkflowStub("experiment-" + id);
    }

    private static List<CurvePoint> curve(String id) {
        return bean(Curves.class).read(id, 1000);
    }

    private static void damage(String sha256) {
        try {
            Files.write(bean(ArtifactStore.class).path(sha256), new byte[64], StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
