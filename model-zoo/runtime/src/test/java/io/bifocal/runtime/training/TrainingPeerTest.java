package io.bifocal.runtime.training;

import static io.bifocal.runtime.Numbers.assertClose;
import static java.util.stream.Collectors.groupingBy;

import io.bifocal.data.Batch;
import io.bifocal.data.Samples;
import io.bifocal.data.TrainingView;
import io.bifocal.data.scene.SceneGenerator;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.models.Model;
import io.bifocal.models.Recipe;
import io.bifocal.models.Settings;
import io.bifocal.runtime.Device;
import io.bifocal.runtime.Weights;
import io.bifocal.runtime.peers.Inputs;
import io.bifocal.runtime.peers.Oracle;
import java.nio.FloatBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** The trainer against PyTorch's optimisers on the twin. Recipes are shortened so that 20 updates reach each part. */
class TrainingPeerTest {
    private static final int STEPS = 20;
    private static final int SAMPLES = 8;
    private static final int BATCH = 2;
    private static final int SIDE = 96;

    @RegisterExtension
    static final Oracle ORACLE = new Oracle();

    /**
     * The last column bounds the error in how far the weights have moved, which is a far stricter measure than the
     * weights themselves. ResNet's is looser because rounding flips some of its ReLUs.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name=ldfe size=nano | {epochs: 12, learningRate: 1e-4, accumulateTo: 4, ema: {decay: 0.9, ramp: 5}, \
                optimizer: {method: "sgd", weightDecay: 0.1}, warmup: {epochs: 3, batches: 10, biasRate: 1e-3}} | 0.003
            name=ldfe preset=nano backbone=v5 | {epochs: 6, learningRate: 1e-5, accumulateTo: 0, \
                optimizer: {method: "adamw", weightDecay: 1}, warmup: {epochs: 0, batches: 5}} | 0.003
            name=ldfe preset=nano | {epochs: 6, learningRate: 1e-5, optimizer: {weightDecay: 1}, \
                warmup: {batches: 5}} | 0.003
            name=ldfe size=nano backbone=resnet50 | {epochs: 6, learningRate: 1e-5, accumulateTo: 0, \
                warmup: {epochs: 0, batches: 5, biasRate: 1e-4}} | 0.05
            name=leaf-mamba width=8 depths=1,1,1,1 dropPath=0 | {epochs: 6, schedule: {stepEpochs: 2}, \
                optimizer: {method: "adam", weightDecay: 0.01}} | 0.0001
            name=leaf-mamba preset=nano depths=1,1,1,1 | {epochs: 12, learningRate: 3e-4, accumulateTo: 4, \
                optimizer: {method: "adamw", weightDecay: 0.5}} | 0.0001
            """)
    void twentyUpdatesStayTogether(String keys, String changes, double moveTolerance) {
        Model model = Inputs.model(keys).withClasses(SceneGenerator.CLASSES.size());
        Recipe recipe = recipe(model, changes);
        Samples samples = new SceneGenerator(model.task(), SIDE, 1).samples("train", SAMPLES);
        var timetable = new Timetable(recipe, SAMPLES);
        Map<String, Array> given = batches(model, recipe, samples, timetable);
        var graph = Graph.forInference();
        model.forward(graph, SIDE, SIDE);
        var first = new Weights(new HashMap<>(Weights.initial(graph, 2).arrays()));
        // With shifts of zero, a deep stack of batch norms multiplies rounding errors until the runs part.
        first.arrays()
                .replaceAll((name, x) -> name.matches(".*\\.bn\\d?\\.bias") ? Array.generate(x.shape(), _ -> 1) : x);
        first.arrays().forEach((name, value) -> given.put("weight/" + name, value));

        Map<String, Array> twin = ORACLE.ask(
                "twins.training",
                given,
                Map.of(
                        "model", model.keys(),
                        "recipe", Settings.toMap(recipe),
                        "batches", timetable.firstBatch(STEPS),
                        "per_epoch", SAMPLES / BATCH));

        try (var trainer = new Trainer(model, recipe, samples, Device.CPU, Checkpoint.startingFrom(first))) {
            Array losses = Array.generate(
                    Shape.of(STEPS), _ -> trainer.advance().losses().get("loss"));
            assertClose("losses", losses, twin.get("losses"), 1e-4);
            Map<String, Array> last = trainer.weights().arrays();
            assertClose("weights", joined(graph.parameters(), last), joined(graph.parameters(), twin), 1e-4);
            graph.parameters().stream().collect(groupingBy(Parameter::role)).forEach((role, group) -> {
                float[] start = joined(group, first.arrays());
                assertClose(
                        "moves of " + role,
                        minus(joined(group, last), start),
                        minus(joined(group, twin), start),
                        moveTolerance);
            });
        }
    }

    private static Recipe recipe(Model model, String changes) {
        Map<String, Object> keys = JsonMapper.builder()
                .enable(JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
                .build()
                .readValue(changes, new TypeReference<>() {});
        keys.putAll(Map.of("imageSize", SIDE, "batchSize", BATCH));
        return Settings.override(model.recipe(), keys, "");
    }

    private static Map<String, Array> batches(Model model, Recipe recipe, Samples samples, Timetable timetable) {
        var view = new TrainingView(samples, SIDE, recipe.augmentation(), recipe.epochs(), recipe.seed());
        var image = Shape.of(BATCH, SIDE, SIDE, 3);
        var arrays = new HashMap<String, Array>();
        for (int index = 0; index < timetable.firstBatch(STEPS); index++) {
            Batch batch = model.task().trainingBatch(view, timetable.epoch(index), timetable.indices(index));
            String prefix = "batch" + index + "/";
            arrays.put(prefix + "rgb", Array.generate(image, i -> Byte.toUnsignedInt(batch.rgb()[i])));
            arrays.put(prefix + "aux", Array.generate(image, i -> Byte.toUnsignedInt(batch.aux()[i])));
            arrays.put(prefix + "target", new Array(Shape.of(batch.targetShape()), batch.target()));
        }
        return arrays;
    }

    private static float[] joined(List<Parameter> parameters, Map<String, Array> values) {
        var all = FloatBuffer.allocate(
                parameters.stream().mapToInt(p -> (int) p.shape().size()).sum());
        parameters.forEach(p -> all.put(values.get(p.name()).values()));
        return all.array();
    }

    private static float[] minus(float[] a, float[] b) {
        return Array.generate(Shape.of(a.length), i -> a[i] - b[i]).values();
    }
}
