package io.bifocal.workers;

import static io.bifocal.workers.Installation.add;
import static io.bifocal.workers.Installation.bean;
import static io.bifocal.workers.Installation.ended;
import static io.bifocal.workers.Installation.scenes;
import static io.bifocal.workers.Installation.submit;
import static io.bifocal.workers.Installation.succeeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Tasks;
import io.bifocal.registry.Status;
import io.bifocal.registry.experiment.CurvePoint;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.StageName;
import io.bifocal.workers.stage.ScarceMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MicroBatchTest {
    /** Memory runs out in validation, and so in step 2, which ends the first epoch. */
    private static final String FILE = """
            model: {name: ldfe, preset: nano}
            data: {train: docks/train, validate: docks/scarce}
            training: {epochs: 2, imageSize: 64, batchSize: 2}
            robustness: {overexposure: [], scenes: false}
            export: {onnx: false}
            """;

    @BeforeAll
    static void addData() throws IOException {
        Path folder = scenes("docks", Tasks.DETECTION, 30, 4, 1);
        Files.move(folder.resolve("test"), folder.resolve(ScarceMemory.SPLIT));
        add("docks", folder);
    }

    @Test
    void aRunThatRunsOutOfMemoryGoesOnFromItsCheckpointWithHalfTheMicroBatch() {
        ScarceMemory.FAILURES.set(1);

        Experiment run = succeeded(submit(FILE));

        assertThat(run.notes())
                .containsExactly(
                        "cpu ran out of memory, so training went back to step 1 and lowered its micro-batch from 2 to 1.",
                        "Batches of 2 went through the network in parts of at most 1. Batch norms see one part at a time.");
        assertThat(run.stage(StageName.TRAIN).attempts()).hasSize(1);
        assertThat(bean(Curves.class).read(run.id(), 10))
                .extracting(CurvePoint::step)
                .containsExactly(1, 2, 3, 4);
    }

    @Test
    void aRunThatCannotFitOneImageFailsAtOnce() {
        ScarceMemory.FAILURES.set(2);

        Experiment run = ended(submit(FILE));

        assertThat(run.status()).isEqualTo(Status.FAILED);
        assertThat(run.error()).startsWith("cpu ran out of memory with one image at a time.");
        assertThat(run.stage(StageName.TRAIN).attempts()).hasSize(1);
    }
}
