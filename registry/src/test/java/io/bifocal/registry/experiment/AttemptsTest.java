package io.bifocal.registry.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.fixture.Services;
import io.bifocal.migrations.Migrations;
import io.bifocal.registry.Ids;
import io.bifocal.registry.Page;
import io.bifocal.registry.RegistryConfiguration;
import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class AttemptsTest {
    private static final Attempts.Worker WORKER = new Attempts.Worker("worker", "cpu", "0");

    @TempDir
    static Path artifacts;

    private static ConfigurableApplicationContext registry;

    private final Curves curves = registry.getBean(Curves.class);
    private final Checkpoints checkpoints = registry.getBean(Checkpoints.class);
    private final ArtifactStore store = registry.getBean(ArtifactStore.class);
    private final String id = create();

    /** Migrating from several threads at once stands for programs that start together. */
    @BeforeAll
    static void startOnADatabaseThatOthersAreMigrating() {
        var postgres = Services.newDatabase();
        var source = new DriverManagerDataSource(postgres.jdbcUrl(), postgres.user(), postgres.password());
        Stream.generate(() -> CompletableFuture.runAsync(() -> Migrations.apply(source), Thread::startVirtualThread))
                .limit(3)
                .toList()
                .forEach(CompletableFuture::join);
        registry = new SpringApplicationBuilder(RegistryConfiguration.class)
                .bannerMode(Banner.Mode.OFF)
                .run(
                        "--bifocal.database.url=" + postgres.jdbcUrl(),
                        "--bifocal.database.user=" + postgres.user(),
                        "--bifocal.database.password=" + postgres.password(),
                        "--bifocal.artifacts=" + artifacts);
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @Test
    void aSupersededAttemptCanWriteNothing() {
        Attempt lost = begin(id);
        begin(id);

        List<Runnable> writes = List.of(
                () -> lost.progress(1, 2),
                () -> curves.append(lost, points(1, 2, 0)),
                () -> checkpoints.save(lost, 1, file -> Files.writeString(file, "stale")),
                () -> registry.getBean(Outputs.class).saveWeights(lost, new Artifact("0".repeat(64), 1), null),
                () -> lost.succeed(() -> {}),
                () -> lost.fail("late"));
        assertThat(writes).allSatisfy(write -> assertThatThrownBy(write::run).isInstanceOf(SupersededException.class));
        assertThat(checkpoints.newestSound(id)).isEmpty();
        assertThat(curves.read(id, 10)).isEmpty();
        assertThat(train().attempts().getFirst().error()).startsWith("The worker stopped answering");
    }

    @Test
    void endingAnExperimentStopsItsAttemptAndCannotBeUndone() {
        Attempt attempt = begin(id);
        registry.getBean(Lifecycle.class).finish(id, Status.CANCELLED, null, null);
        registry.getBean(Lifecycle.class).finish(id, Status.FAILED, StageName.TRAIN, "late");

        assertThatThrownBy(() -> attempt.progress(1, 2)).isInstanceOf(SupersededException.class);
        assertThat(registry.getBean(Attempts.class).begin(id, StageName.TRAIN, WORKER))
                .isEmpty();
        assertThat(train().status()).isEqualTo(Status.CANCELLED);
    }

    @Test
    void threeAttemptsWithNothingKeptExhaustAStage() {
        begin(id).fail("first");
        checkpoints.save(begin(id), 1, file -> Files.writeString(file, id));
        begin(id).fail("one");
        begin(id).release("stopped, which does not count");
        begin(id).fail("two");
        begin(id).fail("disk full");

        assertThatThrownBy(() -> begin(id)).hasMessage("3 attempts in a row made no progress. The last: disk full");
    }

    @Test
    void aRetryLeavesOnePointForEachStep() {
        curves.append(begin(id), points(1, 8, 1));
        Attempt retry = begin(id);
        curves.rewind(retry, 5);
        curves.append(retry, points(6, 7, 2));
        curves.append(retry, points(6, 10, 2));

        assertThat(curves.read(id, 100))
                .extracting(point -> point.values().get("loss"))
                .containsExactly(1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 2.0, 2.0);
    }

    @Test
    void aRetryRepeatsNoNote() {
        Outputs outputs = registry.getBean(Outputs.class);
        outputs.addNote(begin(id), "The \"first\".");
        Attempt retry = begin(id);
        outputs.addNote(retry, "The \"first\".");
        outputs.addNote(retry, "Another.");

        assertThat(registry.getBean(Experiments.class).find(id).orElseThrow().notes())
                .containsExactly("The \"first\".", "Another.");
    }

    @Test
    void aThinnedCurveKeepsTheLatestStepAndEveryValidation() {
        Attempt attempt = begin(id);
        curves.append(attempt, List.of(new CurvePoint(33, 1, Instant.now(), Map.of(), Map.of("s", 0.5))));
        curves.append(attempt, points(1, 100, 1));

        assertThat(curves.read(id, 4)).extracting(CurvePoint::step).containsExactly(25, 33, 50, 75, 100);
    }

    @Test
    void oldCheckpointsArePrunedUnlessAnotherRunHasTheSameFile() {
        Attempt attempt = begin(id);
        String twin = create();
        checkpoints.save(begin(twin), 2, file -> Files.writeString(file, "state 2"));
        var saved = new ArrayList<Artifact>();
        for (int step : List.of(1, 2, 3, 4)) {
            checkpoints.save(attempt, step, file -> Files.writeString(file, "state " + step));
            saved.add(checkpoints.newestSound(id).orElseThrow().artifact());
        }
        assertThat(saved).extracting(store::has).containsExactly(false, true, true, true);

        checkpoints.removeAll(id);
        assertThat(saved).extracting(store::has).containsExactly(false, true, false, false);
    }

    @Test
    void pagesStayTheSameWhileExperimentsAreAdded() {
        Experiments experiments = registry.getBean(Experiments.class);
        List<String> newer = List.of(create(), create());

        Page<ExperimentSummary> first = experiments.list(null, 2);
        create();

        assertThat(first.items()).extracting(ExperimentSummary::id).isEqualTo(newer.reversed());
        assertThat(experiments.list(first.next(), 1).items())
                .extracting(ExperimentSummary::id)
                .containsExactly(id);
        assertThat(experiments.list(null, Experiments.MAX_PAGE).next()).isNull();
    }

    private Stage train() {
        return registry.getBean(Experiments.class).find(id).orElseThrow().stage(StageName.TRAIN);
    }

    private static Attempt begin(String id) {
        return registry.getBean(Attempts.class)
                .begin(id, StageName.TRAIN, WORKER)
                .orElseThrow();
    }

    private static List<CurvePoint> points(int first, int last, double loss) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(step -> new CurvePoint(step, 0, Instant.now(), Map.of("loss", loss), Map.of()))
                .toList();
    }

    private static String create() {
        String id = Ids.next();
        var experiment = new NewExperiment(
                "name",
                "model",
                "preset",
                "saliency",
                "s",
                "",
                Map.of(),
                new Artifact("0".repeat(64), 0),
                List.of(),
                null,
                List.of(),
                Map.of(),
                Set.of(),
                "tester");
        registry.getBean(Lifecycle.class).create(id, experiment, id);
        return id;
    }
}
