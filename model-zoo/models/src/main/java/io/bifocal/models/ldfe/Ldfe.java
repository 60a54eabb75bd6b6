package io.bifocal.models.ldfe;

import io.bifocal.data.Augmentation;
import io.bifocal.data.Task;
import io.bifocal.data.Tasks;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.ModelFamily;
import io.bifocal.models.Prediction;
import io.bifocal.models.Pretrained;
import io.bifocal.models.Published;
import io.bifocal.models.Recipe;
import io.bifocal.models.Recipe.Ema;
import io.bifocal.models.Recipe.Optimizer;
import io.bifocal.models.Recipe.Optimizer.Method;
import io.bifocal.models.Recipe.Schedule;
import io.bifocal.models.Recipe.Schedule.Curve;
import io.bifocal.models.Recipe.Warmup;
import io.bifocal.models.layers.Sensors;
import io.bifocal.models.layers.Streams;
import io.bifocal.models.ldfe.LdfeConfig.Size;
import java.util.ArrayList;
import java.util.List;

/** Two convolutional backbones that meet in Laplacian blocks, under YOLOv8's neck and head. */
public final class Ldfe implements ModelFamily<LdfeConfig> {
    private static final Augmentation MOSAIC = new Augmentation(0.5, false, 1, 10, 0.5, 0.1, 0.015, 0.7, 0.4);

    private static final Recipe PAPER = new Recipe(
            /* epochs= */ 250,
            /* patience= */ 0,
            /* imageSize= */ 640,
            /* seed= */ 1,
            /* batchSize= */ 8,
            /* microBatch= */ 0,
            /* accumulateTo= */ 64,
            /* learningRate= */ 0.01,
            new Optimizer(Method.SGD, 0.9, 0.001, 10, true),
            new Schedule(Curve.LINEAR, 0.01, 60),
            new Warmup(3, 100, 0.1, 0.8),
            new Ema(0.9999, 2000),
            MOSAIC,
            List.of());

    private static final Recipe SHORT = new Recipe(
            /* epochs= */ 60,
            /* patience= */ 0,
            /* imageSize= */ 320,
            /* seed= */ 1,
            /* batchSize= */ 8,
            /* microBatch= */ 0,
            /* accumulateTo= */ 0,
            /* learningRate= */ 6e-3,
            new Optimizer(Method.MUON, 0.9, 0.1, 10, false),
            new Schedule(Curve.LINEAR, 0.01, 60),
            new Warmup(0, 50, 0, 0.8),
            new Ema(0.99, 500),
            MOSAIC,
            List.of());

    @Override
    public String name() {
        return "ldfe";
    }

    @Override
    public Task task() {
        return Tasks.named("detection");
    }

    @Override
    public List<Preset<LdfeConfig>> presets() {
        return List.of(
                new Preset<>("paper", LdfeConfig.sized(Size.PAPER), PAPER),
                new Preset<>("stock", LdfeConfig.sized(Size.STOCK), PAPER),
                new Preset<>("nano", LdfeConfig.sized(Size.NANO), SHORT));
    }

    @Override
    public List<Published> published(LdfeConfig config) {
        return LdfePaper.results(config.backbone());
    }

    @Override
    public Sensors sensors(LdfeConfig config) {
        return config.sensors();
    }

    @Override
    public Pretrained pretrained(LdfeConfig config) {
        return new PretrainedBackbone(config.backbone());
    }

    @Override
    public Prediction forward(LdfeConfig config, int classes, Scope root, Streams<Tensor> images) {
        Stages backbone = Stages.of(config);
        Streams<Tensor> features = images;
        var stages = new ArrayList<Level>();
        for (int stage : List.of(1, 2, 3, 4, 5)) {
            features = features.map((sensor, x) -> backbone.apply(root.at(sensor), stage, x));
            if (features.paired() && config.stages().contains(stage)) {
                features = LaplacianBlock.apply(config, root.at("fusion", stage), features);
            }
            // The paper sums the streams, but its baseline with no LDFE block averages them.
            Tensor merged = features.reduce(
                    (rgb, aux) -> config.stages().isEmpty() ? rgb.add(aux).div(2) : rgb.add(aux));
            stages.add(new Level(merged, 1 << stage));
        }
        List<Level> taps = switch (config.taps()) {
            case POOLED -> List.of(stages.get(1).pooled(), stages.get(2).pooled(), stages.get(4));
            case UNPOOLED -> List.of(stages.get(1), stages.get(2), stages.get(4));
            case STOCK -> stages.subList(2, 5);
        };
        return DetectionHead.of(
                root.at("head"), Neck.of(config).apply(root.at("neck"), taps), classes, config.boxPrior());
    }
}
