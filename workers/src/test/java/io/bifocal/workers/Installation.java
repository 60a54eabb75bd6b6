package io.bifocal.workers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.bifocal.data.Task;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.fixture.S3Server;
import io.bifocal.fixture.Services;
import io.bifocal.orchestrator.OrchestratorConfiguration;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.registry.Database;
import io.bifocal.registry.Status;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Experiments;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/** The one installation that these tests share: a program that accepts work, as the web program does, and a worker. */
final class Installation {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    static final Path ROOT = temporaryFolder();
    static final Path DATA = ROOT.resolve("data root");

    /** Stands in for Hugging Face. */
    static final HttpServer HUB = startHub();

    private static final io.bifocal.stack.Database POSTGRES = Services.newDatabase();
    /** The one data root in S3. */
    static final String BUCKET = "s3://" + S3Server.BUCKET + "/data";

    static final String[] SETTINGS = {
        "--bifocal.database.url=" + POSTGRES.jdbcUrl(),
        "--bifocal.database.user=" + POSTGRES.user(),
        "--bifocal.database.password=" + POSTGRES.password(),
        "--bifocal.artifacts=" + ROOT.resolve("artifacts"),
        "--bifocal.temporal.address=" + Services.temporal(),
        "--bifocal.data.roots=" + DATA + "," + BUCKET,
        "--bifocal.s3.endpoint=" + Services.s3().endpoint(),
        "--bifocal.s3.access-key=" + Services.s3().accessKey(),
        "--bifocal.s3.secret-key=" + Services.s3().secretKey(),
        "--bifocal.worker.checkpoint=0s",
        "--hf.endpoint=http://127.0.0.1:" + HUB.getAddress().getPort()
    };
    private static final ConfigurableApplicationContext FRONT = startFront();
    private static ConfigurableApplicationContext worker = newWorker();

    private Installation() {}

    static ConfigurableApplicationContext startFront(String... more) {
        return new SpringApplicationBuilder(OrchestratorConfiguration.class)
                .bannerMode(Banner.Mode.OFF)
                .run(Stream.concat(Stream.of(SETTINGS), Stream.of(more)).toArray(String[]::new));
    }

    static <T> T bean(Class<T> type) {
        return FRONT.getBean(type);
    }

    /** Stops the worker as SIGTERM does, acts, and starts another. */
    static void withoutWorker(Runnable action) {
        worker.close();
        try {
            action.run();
        } finally {
            worker = newWorker();
        }
    }

    /** A new folder of generated scenes, with the splits train and test. */
    static Path scenes(String folder, Task task, long seed, int train, int test) {
        Path path = DATA.resolve(folder);
        new SceneGenerator(task, 64, seed).write(path, train, test);
        return path;
    }

    static DatasetImport add(String name, Path folder) {
        return add(name, folder.toString());
    }

    static DatasetImport add(String name, String source) {
        return ended(bean(Submissions.class).addDataset(name, source, null));
    }

    static DatasetImport ended(DatasetImport request) {
        return eventually(
                () -> bean(DatasetImports.class).find(request.id()).orElseThrow(),
                now -> now.status().finished());
    }

    static String submit(String file, String... overrides) {
        return bean(Submissions.class).submit(file, List.of(overrides), "tester");
    }

    static Experiment experiment(String id) {
        return bean(Experiments.class).find(id).orElseThrow();
    }

    static Experiment ended(String id) {
        return eventually(
                () -> experiment(id), experiment -> experiment.status().finished());
    }

    static Experiment succeeded(String id) {
        Experiment experiment = ended(id);
        assertThat(experiment.status()).as(experiment.error()).isEqualTo(Status.SUCCEEDED);
        return experiment;
    }

    static long count(String from, Object... parameters) {
        return bean(Database.class).value(Long.class, "select count(*) from " + from, parameters);
    }

    static <T> T eventually(Callable<T> value, Predicate<T> condition) {
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .dontCatchUncaughtExceptions()
                .until(value, condition);
    }

    private static ConfigurableApplicationContext newWorker() {
        return WorkerApplication.builder().run(SETTINGS);
    }

    private static Path temporaryFolder() {
        try {
            Path folder = Files.createTempDirectory("bifocal-workers");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileSystemUtils.deleteRecursively(folder.toFile())));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static HttpServer startHub() {
        try {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.start();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
