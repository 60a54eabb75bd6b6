package io.bifocal.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.stack.Loopback;
import io.bifocal.stack.StackException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalStackTest {
    private Home home;

    @BeforeEach
    void makeHome(@TempDir Path folder) throws Exception {
        home = new Home(folder);
        home.folder("run");
    }

    @Test
    void downStopsTheRecordedProcessButNeverAnotherWithItsPid() throws Exception {
        Process process = new ProcessBuilder("sleep", "600").start();
        try {
            record(new ProcessId(process.pid(), "an earlier boot/1"));
            assertThat(new LocalStack(home).down()).isFalse();
            assertThat(process.isAlive()).isTrue();

            var id = ProcessId.of(process.toHandle());
            record(id);
            assertThat(new LocalStack(home).down()).isTrue();
            assertThat(id.find()).isEmpty();
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void aTakenPortIsNamedAndNothingStarts() throws Exception {
        int port = Ports.of(home).mlflow();
        try (var _ = new ServerSocket(port, 1, InetAddress.ofLiteral(Loopback.HOST))) {
            assertThatThrownBy(new LocalStack(home)::up)
                    .isInstanceOf(StackException.class)
                    .hasMessageContainingAll("Port " + port + " is taken", "ports.json");
        }
        assertThat(StackState.read(home)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "web: 1",
                "{\"web\": 8080}",
                "{\"web\": 1, \"mlflow\": 1, \"temporal\": 2, \"temporalPage\": 3, \"postgres\": 4}",
                "{\"web\": 70000, \"mlflow\": 1, \"temporal\": 2, \"temporalPage\": 3, \"postgres\": 4}"
            })
    void aSpoiltPortsFileIsRefusedByName(String text) throws Exception {
        Files.writeString(home.root().resolve("ports.json"), text);

        assertThatThrownBy(() -> Ports.of(home))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("ports.json");
    }

    @Test
    void secretsAreMadeOnceForTheOwnerAlone() throws Exception {
        home.createMissingSecrets();
        String token = home.secret(Home.TOKEN);
        home.createMissingSecrets();

        assertThat(home.secret(Home.TOKEN)).isEqualTo(token).hasSize(32).isNotEqualTo(home.secret(Home.ADMIN_PASSWORD));
        assertThat(Files.getPosixFilePermissions(home.secretFile(Home.TOKEN)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    private void record(ProcessId process) throws Exception {
        var member = new StackState.Member("web", process, true, null);
        new StackState(process, "build", Ports.of(home), List.of(member), null).write(home);
    }
}
