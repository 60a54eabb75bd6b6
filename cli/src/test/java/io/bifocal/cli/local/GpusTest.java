package io.bifocal.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bifocal.stack.Server;
import io.bifocal.stack.StackException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With a made-up nvidia-smi, and an installer that only says what it was asked for. */
class GpusTest {
    private final Map<String, String> environment = new HashMap<>();
    private Path folder;

    @BeforeEach
    void makeCheckout(@TempDir Path temporary) throws IOException {
        folder = temporary;
        environment.put("PATH", folder.toString());
        script("tools/libtorch", "echo /libtorch/$1");
    }

    @Test
    void aMachineWithNoDriverHasOnlyTheCpusWorker() {
        assertThat(Worker.all(Gpus.find(environment, folder)))
                .extracting(Worker::name)
                .containsExactly("worker-cpu");
    }

    @ParameterizedTest
    @CsvSource({"9.0, /libtorch/cu126", "12.0, /libtorch/cu128"})
    void eachCardGetsAWorkerThatSeesItAloneAndALibtorchForTheNewest(String capability, String libtorch)
            throws IOException {
        script(
                "nvidia-smi",
                "echo 'GPU-a1, 8.6'; echo 'GPU-b2, %s'; echo 'WARNING: infoROM is corrupted'".formatted(capability));

        List<Worker> workers = Worker.all(Gpus.find(environment, folder));

        assertThat(workers).extracting(Worker::name).containsExactly("worker-cpu", "worker-gpu0", "worker-gpu1");
        assertThat(workers.getLast().environment())
                .containsAllEntriesOf(Map.of(
                        "CUDA_VISIBLE_DEVICES", "GPU-b2",
                        "BIFOCAL_WORKER_DEVICE", "cuda:0",
                        "BIFOCAL_WORKER_POOL", "gpu",
                        "PYTORCH_LIBRARY_PATH", libtorch));
        assertThat(workers.getFirst().environment()).doesNotContainKey("PYTORCH_LIBRARY_PATH");
    }

    @Test
    void theUsersOwnCardsAndLibtorchAreKept() throws IOException {
        script("nvidia-smi", "echo 'GPU-a1, 8.6'; echo 'GPU-b2, 8.6'");
        environment.putAll(Map.of("CUDA_VISIBLE_DEVICES", "1,-1,0", "PYTORCH_LIBRARY_PATH", "/mine"));

        assertThat(Gpus.find(environment, folder)).isEqualTo(new Gpus(List.of("1"), "/mine"));
    }

    @Test
    void aBrokenDriverIsAnErrorUnlessTheUserHidesTheCards() throws IOException {
        script("nvidia-smi", "echo 'Driver/library version mismatch'; exit 18");

        assertThatThrownBy(() -> Gpus.find(environment, folder))
                .isInstanceOf(StackException.class)
                .hasMessageContainingAll("version mismatch", "CUDA_VISIBLE_DEVICES= ./bifocal up");
        environment.put("CUDA_VISIBLE_DEVICES", "");
        assertThat(Gpus.find(environment, folder)).isEqualTo(Gpus.NONE);
    }

    @Test
    void aGpuWorkerThatFailsItsCheckStaysStoppedWithItsReasonAndNewWorkIsRefused() throws Exception {
        System.setProperty("bifocal.build", folder.toString());
        var home = new Home(folder);
        home.folder("run");
        var starts = new AtomicInteger();
        Plan.Preparation failing = () -> {
            starts.incrementAndGet();
            var command = List.of("sh", "-c", "echo cuda:0 fails its check; exit 1");
            return new Server("worker-gpu0", command, folder, System.getenv(), () -> false, "TERM");
        };
        new Supervisor(home, Ports.of(home), List.of(new Plan.Step("worker-gpu0", List.of(), failing, true))).start();

        StackState state = await().until(
                        () -> StackState.read(home).orElseThrow(),
                        now -> now.members().getFirst().abandoned());

        assertThat(starts).hasValue(1);
        assertThat(StatusCommand.describe(home, state).text()).contains("stopped", "cuda:0 fails its check");
        assertThatThrownBy(new LocalStack(home)::requireTrainer).hasMessageContaining("cuda:0 fails its check");
    }

    private void script(String name, String body) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
