package io.bifocal.bench;

import static io.bifocal.bench.Session.DEVICE;

import io.bifocal.data.Batch;
import io.bifocal.data.Seeds;
import io.bifocal.data.TrainingView;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.models.Model;
import io.bifocal.models.Prediction;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.torch.Precision;
import io.bifocal.runtime.training.Checkpoint;
import io.bifocal.runtime.training.Trainer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Holds a GPU to the CPU and to itself. */
final class Check {
    private final Map<String, Boolean> passed = new LinkedHashMap<>();

    private Check() {}

    /** Whether each check passed, for the job's scans or, if it has none, its model. */
    static Map<String, Boolean> run(Job job) {
        var check = new Check();
        job.sizes().stream()
                .map(LoneScan::parse)
                .forEach(scan -> check.compare(scan.toString(), scan.checked(), Map.of(), 1e-4, 0.02));
        if (job.sizes().isEmpty()) {
            String name = job.keys().get("name") + " " + job.keys().get("preset");
            check.againstTheCpu(name, job);
            check.resuming(name, job);
        }
        return check.passed;
    }

    /** An untrained detector magnifies bfloat16's rounding to about half of its gradient, under autocast too. */
    private void againstTheCpu(String name, Job job) {
        Model model = job.model();
        Plan plan = Plan.differentiating(
                Prediction.LOSS,
                model.forward(Graph.forTraining(List.of()), job.side(), job.side())
                        .losses());
        var view = new TrainingView(job.scenes(3), job.side(), model.recipe().augmentation(), 1, 1);
        Batch batch = model.task().trainingBatch(view, 0, new int[] {0, 1, 2});
        Map<String, Feed> feeds = Feed.of(batch);
        feeds.putAll(Feed.noise(plan, batch.size(), Seeds.at(1)));
        compare(name, plan, feeds, 0.02, 1.5);
    }

    private void compare(String name, Plan plan, Map<String, Feed> feeds, double exactBound, double mixedBound) {
        try (var cpu = Session.of(plan, p -> p.initialValue(1), Device.CPU, Precision.FLOAT32)) {
            Map<String, Array> outputs = cpu.run(feeds);
            Map<String, Array> gradients = cpu.gradients();
            for (Precision precision : Precision.values()) {
                try (var gpu = Session.of(plan, p -> p.initialValue(1), DEVICE, precision)) {
                    Map<String, Array> direct = gpu.run(feeds);
                    double outputError = Session.error(direct, outputs);
                    double gradientError = Session.error(gpu.gradients(), gradients);
                    boolean exact = precision == Precision.FLOAT32;
                    report(
                            outputError < (exact ? 1e-4 : 0.05) && gradientError < (exact ? exactBound : mixedBound),
                            "%s, %s: against the CPU, outputs differ by %.1e and gradients by %.1e"
                                    .formatted(name, precision, outputError, gradientError));
                    report(
                            Stream.generate(() -> gpu.run(feeds)).limit(10).allMatch(direct::equals),
                            "%s, %s: ten replays give the direct run's bits".formatted(name, precision));
                }
            }
        }
    }

    /** With batches of two sizes, a changing number of boxes, and validation between the epochs. */
    private void resuming(String name, Job job) {
        var ends = new ArrayList<Map<String, Array>>();
        Checkpoint start = Checkpoint.fromScratch();
        for (int run = 0; run < 2; run++) {
            try (var trainer = new Trainer(job.model(), job.recipe(3), job.scenes(14), job.scenes(19), DEVICE, start)) {
                while (!trainer.finished()) {
                    if (trainer.advance().step() == 5) {
                        start = trainer.checkpoint();
                    }
                }
                ends.add(trainer.checkpoint().arrays());
            }
        }
        report(
                ends.getFirst().equals(ends.getLast()) && !ends.getLast().equals(start.arrays()),
                name + ": a run resumed at step 5 of 12 ends with the same bits");
    }

    private void report(boolean held, String what) {
        passed.put(what, held);
    }
}
