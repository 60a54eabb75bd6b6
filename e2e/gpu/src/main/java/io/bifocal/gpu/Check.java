package io.bifocal.gpu;

import static io.bifocal.gpu.Session.GPU;

import io.bifocal.data.Batch;
import io.bifocal.data.Samples;
import io.bifocal.data.Seeds;
import io.bifocal.data.TrainingView;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.models.Model;
import io.bifocal.models.Prediction;
import io.bifocal.models.Recipe;
import io.bifocal.models.Settings;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.torch.Libtorch;
import io.bifocal.runtime.torch.Precision;
import io.bifocal.runtime.training.Checkpoint;
import io.bifocal.runtime.training.Trainer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Holds a GPU to the CPU and to itself. Takes {@code scan} and sizes, or a model's keys. Exits with 1 on a failure. */
public final class Check {
    /** Odd, and small enough for the CPU. */
    private static final int SIDE = 165;

    private boolean failed;

    private Check() {}

    public static void main(String[] arguments) {
        var check = new Check();
        System.out.println(Libtorch.describe(GPU));
        if (arguments[0].equals("scan")) {
            Stream.of(arguments)
                    .skip(1)
                    .map(LoneScan::parse)
                    .forEach(scan -> check.compare(scan.toString(), scan.checked(), Map.of(), 1e-4, 0.02));
        } else {
            Model model = Contender.model(arguments);
            check.againstTheCpu(String.join(" ", arguments), model);
            check.resuming(String.join(" ", arguments), model);
        }
        System.exit(check.failed ? 1 : 0);
    }

    /** An untrained detector magnifies bfloat16's rounding to about half of its gradient, under autocast too. */
    private void againstTheCpu(String name, Model model) {
        Plan plan = Plan.differentiating(
                Prediction.LOSS,
                model.forward(Graph.forTraining(List.of()), SIDE, SIDE).losses());
        var view = new TrainingView(scenes(model, 3), SIDE, model.recipe().augmentation(), 1, 1);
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
                try (var gpu = Session.of(plan, p -> p.initialValue(1), GPU, precision)) {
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
    private void resuming(String name, Model model) {
        var keys = Map.of("imageSize", SIDE, "batchSize", 4, "epochs", 3, "accumulateTo", 0);
        Recipe recipe = Settings.override(model.recipe(), keys, "");
        var ends = new ArrayList<Map<String, Array>>();
        Checkpoint start = Checkpoint.fromScratch();
        for (int run = 0; run < 2; run++) {
            try (var trainer = new Trainer(model, recipe, scenes(model, 14), scenes(model, 19), GPU, start)) {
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

    private void report(boolean passed, String what) {
        failed |= !passed;
        System.out.println((passed ? "ok     " : "FAILED ") + what);
    }

    private static Samples scenes(Model model, int count) {
        return new SceneGenerator(model.task(), SIDE, 1).samples("train", count);
    }
}
