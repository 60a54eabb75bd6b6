package io.bifocal.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.fixture.Services;
import io.bifocal.orchestrator.spec.ExperimentSpec;
import io.bifocal.registry.OpenWorkflows;
import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.dataset.StoredSample;
import io.bifocal.registry.dataset.VersionDrafts;
import io.bifocal.registry.experiment.Attempts;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Experiments;
import io.bifocal.registry.experiment.Stage;
import io.bifocal.registry.experiment.StageName;
import io.bifocal.registry.model.ModelVersions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Temporal never answers here, and submissions are accepted all the same. */
class SubmissionsTest {
    private static final String MINIMAL = "model: {name: ldfe, preset: nano}\ndata: {train: roads}";
    private static final List<String> BOTH = List.of("rgb", "aux");
    private static final VersionDrafts.Kind CARS = new VersionDrafts.Kind("detection", List.of("car", "person"), BOTH);

    @TempDir
    static Path folder;

    private static ServerSocket silentTemporal;
    private static ConfigurableApplicationContext program;

    @BeforeAll
    static void start() throws IOException {
        var postgres = Services.newDatabase();
        silentTemporal = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        program = new SpringApplicationBuilder(OrchestratorConfiguration.class)
                .bannerMode(Banner.Mode.OFF)
                .run(
                        "--bifocal.database.url=" + postgres.jdbcUrl(),
                        "--bifocal.database.user=" + postgres.user(),
                        "--bifocal.database.password=" + postgres.password(),
                        "--bifocal.artifacts=" + folder,
                        "--bifocal.data.roots=" + folder,
                        "--bifocal.temporal.address=127.0.0.1:" + silentTemporal.getLocalPort());
        dataset("roads", CARS, "train/a", "val/b");
        dataset("roads", CARS, "train/a", "train/c", "val/b");
        dataset("three", CARS, "train/d", "val/e", "test/f");
        dataset("copy", CARS, "all/a", "all/g");
        dataset("swapped", new VersionDrafts.Kind("detection", List.of("person", "car"), BOTH), "all/h");
        dataset("thermal", new VersionDrafts.Kind("detection", CARS.classes(), List.of("aux")), "all/a");
        dataset("masks", new VersionDrafts.Kind("saliency", List.of(), BOTH), "all/i");
    }

    @AfterAll
    static void stop() throws IOException {
        program.close();
        silentTemporal.close();
    }

    @Test
    void aMinimalFileIsPinnedAndGivenEveryStage() {
        Experiment experiment = submit();

        assertThat(experiment.name()).isEqualTo("roads-ldfe");
        assertThat(experiment.data()).extracting(DataUse::reference).containsExactly("roads@2/train", "roads@2/val");
        assertThat(ExperimentSpec.of(experiment).model().classes()).isEqualTo(2);
        assertThat(experiment.stages()).hasSize(6).allMatch(stage -> stage.status() == Status.QUEUED);
        assertThat(program.getBean(OpenWorkflows.class).unstarted())
                .anyMatch(entry -> entry.subjectId().equals(experiment.id()));
    }

    @Test
    void theResolvedFileRepeatsTheExperiment() throws IOException {
        Experiment first = submit(
                "name=no", "training.learningRate=1e-5", "pools.train=a100", "data.test=[roads@1/val, roads/val]");
        String resolved = Files.readString(program.getBean(ArtifactStore.class)
                .path(first.artifact(Experiment.SPEC).orElseThrow().sha256()));

        assertThat(find(program.getBean(Submissions.class).submit(resolved, List.of(), "tester"))
                        .spec())
                .isEqualTo(first.spec());
        assertThat(first.scoredData()).extracting(DataUse::label).containsExactly("roads@1/val", "roads@2/val");
        assertThat(first.stages()).extracting(Stage::pool).containsExactly(null, "a100", "a100", "a100", "cpu", null);
    }

    @Test
    void withNoHeldOutImagesNothingIsScoredUnlessOverlapIsAllowed() {
        Experiment unscored = submit("data.train=copy");
        assertThat(unscored.stage(StageName.EVALUATE).status()).isEqualTo(Status.SKIPPED);
        assertThat(unscored.notes()).singleElement().asString().contains("no scores");

        assertThat(submit("data.train=copy", "data.allowOverlap=true").onTrainingData())
                .containsExactly("copy/all");
    }

    @Test
    void validationLeavesTheOtherHeldOutSplitForTesting() {
        assertThat(submit("data.train=three", "data.validate=three", "training.patience=3")
                        .scoredData())
                .extracting(use -> use.role() + " " + use.label())
                .containsExactly("validate three/val", "test three/test");
    }

    @Test
    void aModelThatExpectsPretrainedWeightsSaysWhenItHasNone() {
        assertThat(submit("model={name: leaf-mamba}", "data.train=masks").notes())
                .anyMatch(note -> note.contains("random weights"));
        assertThat(submit("model={name: leaf-mamba}", "data.train=masks", "weights=hf:some/encoder")
                        .notes())
                .noneMatch(note -> note.contains("random weights"));
    }

    @Test
    void imagesThatAnAncestorTrainedOnCountAsTrainingData() {
        register(submit("data.train=copy").id(), "grandparent");
        register(submit("data.train=three", "weights=model:grandparent").id(), "parent");

        assertThatThrownBy(() -> submit("data.train=three", "data.test=roads/train", "weights=model:parent"))
                .hasMessageContaining("1 of the images in roads@2/train (a) are also in copy@1/all");
        assertThat(submit("weights=model:parent").initialWeights().source()).isEqualTo("model:parent@1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            trainig.epochs=3              | trainig is not a setting. Did you mean training?
            training.epoch=3              | Did you mean training.epochs?
            data.tests=roads              | Did you mean data.test?
            data.train=[]                 | data.train is required
            data.train=road               | which does not exist
            data.train=/home/me/roads     | dataset add NAME DIR
            data.train=roads@3            | whose newest is 2
            data.test=roads/test          | Its splits are train, val
            data.train=masks              | which is saliency data, but ldfe is a detection model
            data.test=swapped             | must be the same, in the same order
            data.train=thermal            | has no rgb images
            data.test=copy                | 1 of the images in copy@1/all (a) are also in roads@2/train
            data={train: three, validate: roads/val, test: roads/val}    | cannot also test it
            data={train: three, validate: copy, test: roads/train}       | (a) are also in copy@1/all
            model={name: ldfe, classes: 3}                               | the data has 2: car, person
            training.patience=3           | needs data.validate
            robustness.overexposure=[6]   | robustness.overexposure must be from 1 to 5
            pools.train=a b               | pools.train must be
            register.name=a/b             | register.name must be
            name="two\\nlines"             | name must be one line
            weights=model:nobody          | not a registered model
            weights=hf:a/../b             | weights must be
            weights=/elsewhere/w.pt       | outside the data roots
            """)
    void badInputIsRefusedWithItsCauseAndNothingIsStored(String override, String message) {
        int before = program.getBean(OpenWorkflows.class).unstarted().size();

        assertThatThrownBy(() -> submit(override))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
        assertThat(program.getBean(OpenWorkflows.class).unstarted()).hasSize(before);
    }

    @Test
    void aOneSensorCopyOfTheTrainingImagesIsStillAnOverlap() {
        assertThatThrownBy(() -> submit("model.sensors=aux", "data.test=thermal"))
                .hasMessageContaining("(a) are also in roads@2/train");
        assertThatThrownBy(() -> submit("model.sensors=aux", "data.train=thermal", "data.test=copy"))
                .hasMessageContaining("(a) are also in thermal@1/all");
    }

    private static Experiment submit(String... overrides) {
        return find(program.getBean(Submissions.class).submit(MINIMAL, List.of(overrides), "tester"));
    }

    private static Experiment find(String id) {
        return program.getBean(Experiments.class).find(id).orElseThrow();
    }

    private static void register(String id, String name) {
        var worker = new Attempts.Worker("worker", "cpu", "0");
        program.getBean(ModelVersions.class)
                .register(
                        program.getBean(Attempts.class)
                                .begin(id, StageName.REGISTER, worker)
                                .orElseThrow(),
                        name);
    }

    /** Each sample is {@code split/picture}, and a picture of the same name has the same content everywhere. */
    private static void dataset(String name, VersionDrafts.Kind kind, String... samples) {
        List<StoredSample> stored = Stream.of(samples)
                .map(sample -> {
                    String[] parts = sample.split("/", 2);
                    List<Artifact> files = kind.sensors().stream()
                            .map(sensor -> new Artifact(sensor + parts[1], 1))
                            .toList();
                    return new StoredSample(
                            parts[0],
                            parts[1],
                            List.of(),
                            files,
                            files.getFirst().sha256(),
                            0,
                            sample);
                })
                .toList();
        program.getBean(VersionDrafts.class)
                .publish(program.getBean(Submissions.class).addDataset(name, folder), kind, stored, List.of());
    }
}
