package io.bifocal.workers;

import java.util.concurrent.Callable;
import org.springframework.context.ConfigurableApplicationContext;
import io.bifocal.registry.Database;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import java.time.Duration;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Experiments;
import java.nio.file.Files;
import java.io.IOException;
import java.util.List;
import io.bifocal.orchestrator.OrchestratorConfiguration;
import java.nio.file.Path;
import java.util.function.Predicate;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.fixture.Services;
import io.bifocal.registry.Status;
import io.bifocal.orchestrator.Submissions;
import io.bifocal.data.Task;
import java.io.UncheckedIOException;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.util.FileSystemUtils;

/** The one installation that these tests share: a program that accepts work, as the web program does, and a worker. */
final class Installation {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    static final Path ROOT = temporaryFolder();
    static final Path DATA = ROOT.resolve("data root");

    private static final io.bifocal.stack.Database POSTGRES = Services.newDatabase();
    private static final String[] SETTINGS = {
        "bifocal.database.url=" + POSTGRES.jdbcUrl(),
        "bifocal.database.user=" + POSTGRES.user(),
        "bifocal.database.password=" + POSTGRES.password(),
        "bifocal.artifacts=" + ROOT.resolve("artifacts"),
        "bifocal.temporal.address=" + Services.temporal(),
        "bifocal.data.roots=" + DATA,
        "bifocal.worker.checkpoint=200ms"
    };
    private static final ConfigurableApplicationContext FRONT = startFront();
    private static ConfigurableApplicationContext worker = newWorker();

    private Installation() {}

    static ConfigurableApplicationContext startFront(String... more) {
        return new SpringApplicationBuilder(OrchestratorConfiguration.class)
                .bannerMode(Banner.Mode.OFF)
                .properties(SETTINGS).properties(more).run();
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
        return ended(bean(Submissions.class).addDataset(name, folder));
    }

    static DatasetImport ended(DatasetImport request) {
        return eventually(() -> bean(DatasetImports.class).find(request.id()).orElseThrow(), now -> now.status().finished());
    }

    static String submit(String file, String... overrides) {
        return bean(Submissions.class).submit(file, List.of(overrides), "tester");
    }

    static Experiment experiment(String id) {
        return bean(Experiments.class).find(id).orElseThrow();
    }

    static Experiment ended(String id) {
        return eventually(() -> experiment(id), experiment -> experiment.status().finished());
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
        return await().atMost(PATIENCE).pollInterval(Duration.ofMillis(50)).dontCatchUncaughtExceptions().until(value, condition);
    }

    private static ConfigurableApplicationContext newWorker() {
        return WorkerApplication.builder().properties(SETTINGS).run();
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
}
