package io.bifocal.workers;

import static io.bifocal.workers.Installation.add;
import static io.bifocal.workers.Installation.bean;
import static io.bifocal.workers.Installation.count;
import static io.bifocal.workers.Installation.ended;
import static io.bifocal.workers.Installation.eventually;
import static io.bifocal.workers.Installation.scenes;
import static io.bifocal.workers.Installation.withoutWorker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.bifocal.data.Tasks;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.registry.artifact.Sha256;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetVersion;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class KilledImportTest {
    private static final int CHUNK = 256;
    private static final int PAIRS = CHUNK + 20;

    private final Path folder = scenes("killed", Tasks.DETECTION, 13, PAIRS - 1, 1);
    private DatasetImport request;

    @Test
    void anImportWhoseWorkerIsKilledGoesOnFromItsLastChunkToTheSameDigest() {
        withoutWorker(() -> assertThatNoException().isThrownBy(this::killAWorkerInTheSecondChunk));

        DatasetVersion resumed = ended(request).version();

        assertThat(resumed.samples()).isEqualTo(PAIRS);
        assertThat(count(
                        "batch_step_execution join batch_job_execution_params using (job_execution_id)"
                                + " where parameter_value like ? and status = 'COMPLETED' and read_count = ?",
                        request.id() + "%",
                        PAIRS - CHUNK))
                .isOne();
        assertThat(add("undisturbed", folder).version().digest()).isEqualTo(resumed.digest());
    }

    private void killAWorkerInTheSecondChunk() throws Exception {
        DatasetFolder dataset = DatasetFolder.open(folder);
        String last = dataset.check(dataset.entries().getLast()).sample().toJson();
        Process worker = startWorker();
        try (Connection rival = bean(DataSource.class).getConnection();
                var insert = rival.prepareStatement("insert into sample values (?, '', '[]', '[]', '', 0, '', '')")) {
            // The worker's own insert of the last sample waits for this one, in the middle of its transaction.
            rival.setAutoCommit(false);
            insert.setString(1, Sha256.of(last));
            insert.execute();
            request = bean(Submissions.class).addDataset("killed", folder.toString(), null);
            eventually(
                    () -> count(
                            "pg_stat_activity where wait_event = 'transactionid' and query like 'insert into sample%'"),
                    waiting -> waiting > 0);
            worker.destroyForcibly().waitFor();
            rival.rollback();
        } finally {
            worker.destroyForcibly();
        }
        assertThat(count("checked_entry where import_id = ?", request.id())).isEqualTo(CHUNK);
        assertThat(count("dataset_version where name = 'killed'")).isZero();
        skipTheHeartbeatTimeout();
    }

    private static Process startWorker() throws IOException {
        var command = new ArrayList<>(
                List.of(ProcessHandle.current().info().command().orElseThrow(), "-XX:TieredStopAtLevel=1"));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), WorkerApplication.class.getName()));
        command.addAll(List.of(Installation.SETTINGS));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(Path.of("target/killed-worker.log").toFile())
                .start();
    }

    /** Fails the lost attempt, as Temporal would after half a minute of silence. */
    private void skipTheHeartbeatTimeout() {
        WorkflowClient client = bean(WorkflowClient.class);
        String workflow = "import-" + request.id();
        String activity = client.newUntypedWorkflowStub(workflow)
                .describe()
                .getRawDescription()
                .getPendingActivities(0)
                .getActivityId();
        client.newActivityCompletionClient()
                .completeExceptionally(workflow, Optional.empty(), activity, new IOException("killed"));
    }
}
