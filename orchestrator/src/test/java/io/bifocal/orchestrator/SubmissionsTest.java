package io.bifocal.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Tasks;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.image.Calibration;
import io.bifocal.data.image.Calibration.Near;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.ImageCodec;
import io.bifocal.data.report.Depth;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.fixture.Services;
import io.bifocal.orchestrator.spec.ExperimentSpec;
import io.bifocal.registry.OpenWorkflows;
import io.bifocal.registry.Status;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.dataset.ClassList;
import io.bifocal.registry.dataset.Datasets;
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
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
import org.springframework.util.FileSystemUtils;

/** Temporal never answers here, and submissions are accepted all the same. */
class SubmissionsTest {
    private static final String MINIMAL = "model: {name: ldfe, preset: nano}\ndata: {train: roads}";
    private static final List<String> BOTH = List.of("rgb", "aux");
    private static final VersionDrafts.Kind CARS = kind(BOTH, "car", "person");
    private static final Map<String, String> LOOKS =
            Map.of("frame1", look(0), "frame2", look(2), "reencoded1", look(0));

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
        dataset("swapped", kind(BOTH, "Person", "bus"), "all/h");
        dataset("animals", kind(BOTH, "cat"), "all/j");
        dataset("video", CARS, "train/frame1", "test/frame2", "test/k", "again/reencoded1");
        depth("bright", Near.BRIGHT, Calibration.NONE);
        depth("dark", Near.DARK, Calibration.NONE);
        depth("unclear", null, Calibration.NONE);
        depth("stated", Near.DARK, Calibration.NONE.with(Near.BRIGHT));
        dataset("thermal", kind(List.of("aux"), "car", "person"), "all/a");
        dataset("masks", new VersionDrafts.Kind("saliency", List.of(), BOTH, Calibration.NONE), "all/i");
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

    @Test
    void classListsThatDifferAreJoinedByNameAndTheReaderIsTold() {
        Experiment joined = submit("data.train=[roads, swapped]");
        ClassList classes = program.getBean(Datasets.class).classes(joined.trainingData());

        assertThat(classes.names()).containsExactly("car", "person", "bus");
        assertThat(classes.ids(List.of("Person", "bus", "cat"))).containsExactly(1, 2, ClassList.ABSENT);
        assertThat(ExperimentSpec.of(joined).model().classes()).isEqualTo(3);
        assertThat(String.join("\n", joined.notes()))
                .contains("roads@2 does not label bus", "swapped@1 does not label car");
        assertThat(submit("data.test=swapped").notes()).anyMatch(note -> note.contains("swapped@1 leave out bus"));
    }

    @Test
    void aStatedPolarityOutranksTheEstimateAndAnUnclearOneIsReported() {
        assertThat(submit("data.train=[bright, stated]").notes()).noneMatch(note -> note.contains("depth polarity"));
        assertThat(submit("data.train=[bright, unclear]").notes())
                .anyMatch(note -> note.contains("depth polarity of unclear@1"));
        assertThat(submit("model.sensors=rgb", "data.train=[bright, dark]").trainingData())
                .hasSize(2);
    }

    @Test
    void nearDuplicatesOfTrainingImagesAreCountedAndNamed() {
        Experiment experiment = submit("data.train=video");

        assertThat(experiment.scoredData()).extracting(DataUse::nearDuplicates).containsExactly(1);
        assertThat(experiment.onTrainingData()).isEmpty();
        assertThat(experiment.notes()).anyMatch(note -> note.contains("frame2 is like video@1/train/frame1"));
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
            data.test=animals             | the model learns none of them
            data.train=[bright, dark]     | near is bright in bright@1 and dark in dark@1
            data={train: stated, test: dark}                             | bright in stated@1 and dark in dark@1
            data={train: video, test: video/again}                       | (reencoded1) are also in video@1/train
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

    private static VersionDrafts.Kind kind(List<String> sensors, String... classes) {
        return new VersionDrafts.Kind("detection", List.of(classes), sensors, Calibration.NONE);
    }

    /** The look of one generated picture, made brighter by this many levels. */
    private static String look(int brighter) {
        try {
            Path scenes = Files.createTempDirectory("bifocal-look");
            new SceneGenerator(Tasks.DETECTION, 64, 1).write(scenes, 1, 0);
            DatasetFolder opened = DatasetFolder.open(scenes);
            Path file = opened.entries().getFirst().files().getFirst();
            Image image = ImageCodec.colour(Files.readAllBytes(file));
            for (int i = 0; i < image.pixels().length; i++) {
                image.pixels()[i] = (byte) Math.min(255, (image.pixels()[i] & 255) + brighter);
            }
            Files.write(file, ImageCodec.png(image));
            String look =
                    opened.check(opened.entries().getFirst()).outcome().traits().look();
            FileSystemUtils.deleteRecursively(scenes);
            return look;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void depth(String name, Near estimate, Calibration stated) {
        var kind = new VersionDrafts.Kind("detection", CARS.classes(), BOTH, stated);
        publish(name, kind, Map.of("depth", new Depth(estimate, 0, 0)), "all/" + name);
    }

    private static void dataset(String name, VersionDrafts.Kind kind, String... samples) {
        publish(name, kind, Map.of(), samples);
    }

    /** Each sample is {@code split/picture}, and a picture of the same name has the same content everywhere. */
    private static void publish(String name, VersionDrafts.Kind kind, Map<String, Object> report, String... samples) {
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
                            sample + kind.sensors(),
                            LOOKS.getOrDefault(parts[1], ""));
                })
                .toList();
        VersionDrafts drafts = program.getBean(VersionDrafts.class);
        drafts.add(stored);
        drafts.publish(
                program.getBean(Submissions.class).addDataset(name, folder.toString(), null), kind, stored, report);
    }
}
