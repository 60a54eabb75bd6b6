package io.bifocal.models.leafmamba;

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
import io.bifocal.models.layers.Layers;
import io.bifocal.models.layers.Selection;
import io.bifocal.models.layers.Sensors;
import io.bifocal.models.layers.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Two VMamba encoders that meet in a fusion module after each stage, and a decoder over the fused maps. */
public final class LeafMamba implements ModelFamily<LeafMambaConfig> {
    private static final int VMAMBA_TINY_WIDTH = 96;
    private static final Augmentation FLIP_AND_TURN = new Augmentation(0.5, true, 0, 0, 0, 0, 0, 0, 0);

    private static final Recipe PAPER = new Recipe(
            /* epochs= */ 200,
            /* patience= */ 0,
            /* imageSize= */ 256,
            /* seed= */ 1,
            /* batchSize= */ 8,
            /* microBatch= */ 0,
            /* accumulateTo= */ 0,
            /* learningRate= */ 1e-4,
            new Optimizer(Method.ADAM, 0.9, 0, 0, false),
            new Schedule(Curve.STEP, 0.1, 60),
            Warmup.NONE,
            Ema.NONE,
            FLIP_AND_TURN,
            List.of());

    private static final Recipe SHORT = new Recipe(
            /* epochs= */ 60,
            /* patience= */ 0,
            /* imageSize= */ 128,
            /* seed= */ 1,
            /* batchSize= */ 4,
            /* microBatch= */ 0,
            /* accumulateTo= */ 0,
            /* learningRate= */ 6e-3,
            new Optimizer(Method.MUON, 0.9, 0.01, 1, false),
            new Schedule(Curve.COSINE, 0.01, 60),
            new Warmup(0, 20, 0, 0.8),
            Ema.NONE,
            FLIP_AND_TURN,
            List.of());

    @Override
    public String name() {
        return "leaf-mamba";
    }

    @Override
    public Task task() {
        return Tasks.named("saliency");
    }

    @Override
    public List<Preset<LeafMambaConfig>> presets() {
        return List.of(
                new Preset<>("paper", LeafMambaConfig.sized(VMAMBA_TINY_WIDTH, List.of(2, 2, 8, 2), 0.2), PAPER),
                new Preset<>("nano", LeafMambaConfig.sized(16, List.of(2, 2, 2, 2), 0), SHORT));
    }

    @Override
    public List<Published> published(LeafMambaConfig config) {
        return LeafMambaPaper.RESULTS;
    }

    @Override
    public Sensors sensors(LeafMambaConfig config) {
        return config.sensors();
    }

    @Override
    public Optional<String> pretrainedAdvice(LeafMambaConfig config) {
        return Optional.of("""
                This run starts from random weights, but LEAF-Mamba's recipe expects encoders pretrained on ImageNet, \
                so expect scores well below the paper's. The VMamba authors publish \
                vssm1_tiny_0230s_ckpt_epoch_264.pth at github.com/MzeroMiko/VMamba.""").filter(_ -> config.width() == VMAMBA_TINY_WIDTH);
    }

    @Override
    public Pretrained pretrained(LeafMambaConfig config) {
        return new PretrainedVMamba();
    }

    @Override
    public Prediction forward(LeafMambaConfig config, int classes, Scope root, Streams<Tensor> images) {
        Streams<Tensor> features = images.map((sensor, image) ->
                VMamba.patchEmbed(root.at(sensor, "patch_embed"), Layers.imageNetNormalise(image), config.width()));
        var fused = new ArrayList<Tensor>();
        for (int stage : List.of(0, 1, 2, 3)) {
            var fusion = new AdaptiveFusion(config, root.at("fusion", stage));
            features = fusion.interact(features.map((sensor, x) -> stage(config, root.at(sensor, "layers"), stage, x)));
            fused.add(fusion.fuse(features));
        }
        Tensor image = images.reduce((first, _) -> first);
        return new SaliencyPrediction(Decoder.logits(root.at("decoder"), fused, image.height(), image.width()));
    }

    private static Tensor stage(LeafMambaConfig config, Scope layers, int stage, Tensor input) {
        Tensor x = stage == 0 ? input : VMamba.downsample(layers.at(stage - 1, "downsample"), input);
        int depth = config.depths().get(stage);
        for (int block = 0; block < depth; block++) {
            double dropPath = config.dropPath() * (blocksBefore(config, stage) + block) / (blocksBefore(config, 4) - 1);
            var orders = block == depth - 1 ? config.lastBlockOrders() : Selection.SS2D;
            x = VMamba.block(layers.at(stage, "blocks", block), x, orders, dropPath);
        }
        return x;
    }

    private static int blocksBefore(LeafMambaConfig config, int stage) {
        return config.depths().stream().limit(stage).mapToInt(Integer::intValue).sum();
    }
}
