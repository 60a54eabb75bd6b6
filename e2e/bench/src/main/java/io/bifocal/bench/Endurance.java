package io.bifocal.bench;

import static io.bifocal.bench.Session.DEVICE;

import io.bifocal.data.Samples;
import io.bifocal.runtime.training.Checkpoint;
import io.bifocal.runtime.training.Trainer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Measures of the real trainer over many steps. Each is a percentage, under its name. */
final class Endurance {
    private static final int STEPS = 2000;
    private static final int STEPS_PER_EPOCH = 50;

    /** The steps are split in fifths. The first is the JIT's, and the second is compared with the last. */
    private static final int FIFTH = STEPS / 5;

    private Endurance() {}

    static Map<String, Double> flatness(Job job) {
        var times = new double[STEPS];
        var memory = new double[STEPS];
        try (var trainer = trainer(job, STEPS / STEPS_PER_EPOCH, job.scenes(STEPS_PER_EPOCH * job.batch()))) {
            for (int step = 0; step < STEPS; step++) {
                long start = System.nanoTime();
                trainer.advance();
                times[step] = (double) (System.nanoTime() - start);
                memory[step] = residentPages();
            }
        }
        return new TreeMap<>(Map.of("change in step time", change(times), "change in resident memory", change(memory)));
    }

    /** In the first epoch, when every file must be decoded. The first step, which compiles, is left out. */
    static Map<String, Double> waiting(Job job) {
        try (var trainer = trainer(job, 1, job.files())) {
            trainer.advance();
            Duration before = trainer.waited();
            long start = System.nanoTime();
            while (!trainer.finished()) {
                trainer.advance();
            }
            double waited = (double) trainer.waited().minus(before).toNanos();
            return Map.of("share of an epoch spent waiting for batches", 100 * waited / (System.nanoTime() - start));
        }
    }

    private static Trainer trainer(Job job, int epochs, Samples samples) {
        return new Trainer(job.model(), job.recipe(epochs), samples, DEVICE, Checkpoint.fromScratch());
    }

    private static double change(double[] values) {
        return 100 * (median(values, STEPS - FIFTH) / median(values, FIFTH) - 1);
    }

    private static double median(double[] values, int from) {
        return Arrays.stream(values, from, from + FIFTH).sorted().toArray()[FIFTH / 2];
    }

    private static double residentPages() {
        try {
            return Double.parseDouble(
                    Files.readString(Path.of("/proc/self/statm")).split(" ", 3)[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
