package io.bifocal.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bifocal.e2e.Launcher.Outcome;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The launcher, the command line and the local stack, with tiny runs of the demo's own experiment files. */
class WholeSystemTest {
    @TempDir
    static Path folder;

    private static Launcher bifocal;

    @BeforeAll
    static void startTheStackTwiceAtOnce() throws Exception {
        bifocal = Launcher.withHome(folder, "first home é");
        var other = new FutureTask<>(() -> bifocal.json("up"));
        Thread.ofVirtual().start(other);
        assertThat(bifocal.json("up").path("processes")).isEqualTo(other.get().path("processes"));
    }

    @AfterAll
    static void downEndsEveryProcess() throws Exception {
        Map<String, Long> pids = bifocal.ready();
        bifocal.json("down");

        for (long pid : pids.values()) {
            assertThat(new Proc(pid).ended()).isTrue();
        }
        assertThat(bifocal.json("status").path("running").asBoolean()).isFalse();
    }

    @Test
    void theStackListensOnLoopbackAloneAndShowsNoSecret() throws Exception {
        Map<String, Long> pids = bifocal.ready();
        assertThat(pids).containsOnlyKeys("postgres", "temporal", "mlflow", "web", "worker-cpu");
        assertThat(new Proc(pids.get("postgres")).read("status")).doesNotContain("Uid:\t0\t");

        var addresses = new ArrayList<InetAddress>();
        var visible = new StringBuilder(bifocal.run("status").out());
        for (var process : pids.entrySet()) {
            var proc = new Proc(process.getValue());
            // Root in a container may not look into another user's process.
            if (Files.isReadable(Path.of("/proc/" + proc.pid(), "fd/0"))) {
                addresses.addAll(proc.listeningAddresses());
            }
            visible.append(proc.read("cmdline"))
                    .append(Files.readString(bifocal.home().resolve("logs/" + process.getKey() + ".log")));
        }
        assertThat(addresses).hasSizeGreaterThanOrEqualTo(4).allMatch(InetAddress::isLoopbackAddress);
        assertThat(visible.toString())
                .doesNotContain(secret("token"), secret("admin-password"), secret("postgres-password"));
    }

    @Test
    void aRemoteClientUploadsADatasetRunsEveryStageAndDownloadsTheModel() throws Exception {
        var remote = new Launcher(
                folder,
                Map.of(
                        "BIFOCAL_HOME",
                        "unused",
                        "BIFOCAL_URL",
                        bifocal.json("status").path("url").asString(),
                        "BIFOCAL_TOKEN",
                        secret("token")));
        assertThat(addScenes(remote, "saliency").at("/version/samples").asInt()).isEqualTo(6);

        JsonNode run = remote.json(
                "run",
                example("demo-leaf-mamba"),
                "--set",
                "training.epochs=1",
                "--set",
                "training.imageSize=64",
                "--set",
                "name=a & b");
        String id = run.path("id").asString();

        assertThat(run.path("stages"))
                .hasSize(6)
                .allMatch(stage -> stage.path("status").asString().equals("succeeded"));
        assertThat(run.path("metrics").path("demo-saliency/test").path("s").asDouble())
                .isBetween(0.0, 1.0);
        assertThat(run.path("robustness").findValuesAsString("scene")).contains("day", "night");
        assertThat(run.at("/export/maxAbsError").asDouble()).isLessThan(1e-2);
        assertThat(remote.run("show", id).out()).contains("a & b: succeeded", "demo-saliency/test", "overexposure 5");
        assertThat(remote.run("list").out()).contains(id, "a & b", "leaf-mamba nano");
        assertThat(remote.json("download", id, "--out", "model").findValuesAsString("sha256"))
                .contains(run.path("weightsSha256").asString());
        assertThat(folder.resolve("model/model.onnx")).isNotEmptyFile();
        Outcome warm = remote.run(
                "run",
                example("demo-leaf-mamba"),
                "--set=weights=model/weights.safetensors",
                "--set=training={epochs: 1, imageSize: 64}",
                "--set=robustness={overexposure: []}",
                "--set=export.onnx=false");
        assertThat(warm.out())
                .as(warm.err())
                .contains(": succeeded", "sha256:" + run.path("weightsSha256").asString(), "0 skipped, 0 new");
        assertThat(remote.home()).doesNotExist();
    }

    @Test
    void aKilledWorkerIsRestartedAndFinishesItsRun() throws Exception {
        addScenes(bifocal, "detection");
        String id = bifocal.json(
                        "run",
                        example("demo-ldfe"),
                        "--detach",
                        "--set",
                        "training.epochs=20",
                        "--set",
                        "training.imageSize=64")
                .path("id")
                .asString();
        long worker = bifocal.ready().get("worker-cpu");
        eventually(() -> !bifocal.json("show", id).at("/stages/1/attempts").isEmpty());

        ProcessHandle.of(worker).orElseThrow().destroyForcibly();
        JsonNode run = bifocal.json("wait", id);

        assertThat(run.path("status").asString()).isEqualTo("succeeded");
        assertThat(run.at("/stages/1/attempts")).hasSize(2);
        assertThat(bifocal.ready().get("worker-cpu")).isNotEqualTo(worker);
    }

    @Test
    void whatTheServerRefusesExitsWithTwoAndSaysWhy() throws Exception {
        Outcome misspelt = bifocal.run("run", example("demo-ldfe"), "--set", "model.prset=nano");
        Outcome unknown = bifocal.run("show", "no such run");

        assertThat(List.of(misspelt.status(), unknown.status())).containsOnly(2);
        assertThat(misspelt.err()).contains("model.prset", "preset");
        assertThat(unknown.err()).contains("no such run");
    }

    @Test
    void aSecondHomeRunsBesideTheFirstAndOutlivesAKilledSupervisor() throws Exception {
        Launcher second = Launcher.withHome(folder, "second");
        try {
            assertThat(second.json("list").path("items")).isEmpty();
            JsonNode url = second.json("status").path("url");
            assertThat(url).isNotEqualTo(bifocal.json("status").path("url"));

            Map<String, Long> pids = second.ready();
            ProcessHandle.of(pids.get("web"))
                    .flatMap(ProcessHandle::parent)
                    .orElseThrow()
                    .destroyForcibly();
            for (long pid : pids.values()) {
                eventually(new Proc(pid)::ended);
            }

            assertThat(second.json("up").path("url")).isEqualTo(url);
        } finally {
            second.json("down");
        }
        assertThat(bifocal.ready()).hasSize(5);
    }

    private static JsonNode addScenes(Launcher launcher, String task) throws Exception {
        launcher.json("dataset", "generate", task, task + " scenes", "--train=4", "--test=2", "--size=64");
        return launcher.json("dataset", "add", "demo-" + task, task + " scenes");
    }

    private static String example(String name) {
        return Launcher.CHECKOUT.resolve("examples/" + name + ".yaml").toString();
    }

    private static String secret(String name) throws Exception {
        return Files.readString(bifocal.home().resolve("secrets").resolve(name)).strip();
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(5)).until(condition);
    }
}
