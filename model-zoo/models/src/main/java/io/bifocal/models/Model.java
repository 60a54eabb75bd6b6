package io.bifocal.models;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Task;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Shape;
import io.bifocal.models.ModelFamily.Preset;
import io.bifocal.models.layers.Sensors;
import io.bifocal.models.layers.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** One architecture with every switch set: an experiment's {@code model} section, resolved. */
public final class Model {
    private static final List<String> COMMON_KEYS = List.of("name", "preset", "classes");
    private static final int MAX_CLASSES = 1000;
    private static final List<ModelFamily<?>> FAMILIES =
            ServiceLoader.load(ModelFamily.class, Model.class.getClassLoader()).stream()
                    .<ModelFamily<?>>map(ServiceLoader.Provider::get)
                    .sorted(Comparator.comparing(ModelFamily::name))
                    .toList();

    private record Configured<C extends Record>(ModelFamily<C> family, Preset<C> preset, C config) {
        static <C extends Record> Configured<C> of(ModelFamily<C> family, Map<String, ?> keys) {
            Preset<C> preset = keys.containsKey("preset")
                    ? Settings.choose(keys.get("preset"), family.presets(), Preset::name, "model.preset")
                    : family.presets().getFirst();
            var valid = new ArrayList<>(COMMON_KEYS);
            valid.addAll(Settings.toMap(preset.config()).keySet());
            keys.keySet().forEach(key -> Settings.requireKey(key, valid, "model"));
            var own = new LinkedHashMap<>(keys);
            own.keySet().removeAll(COMMON_KEYS);
            return new Configured<>(family, preset, Settings.override(preset.config(), own, "model"));
        }

        Sensors sensors() {
            return family.sensors(config);
        }

        Optional<String> pretrainedAdvice() {
            return family.pretrainedAdvice(config);
        }

        Pretrained pretrained() {
            return family.pretrained(config);
        }

        List<Published> published() {
            return family.published(config);
        }

        Prediction forward(int classes, Graph graph, Shape image) {
            var images = Streams.of(
                    sensors(),
                    sensor -> graph.byteInput(sensor.toString(), image).div(255));
            return family.forward(config, classes, graph.root(), images);
        }
    }

    private final Configured<?> configured;
    private final @Nullable Integer classes;

    private Model(Configured<?> configured, @Nullable Integer classes) {
        if (classes != null) {
            Settings.requireRange("model.classes", classes, 1, MAX_CLASSES);
        }
        this.configured = configured;
        this.classes = classes;
    }

    public static List<ModelFamily<?>> families() {
        return FAMILIES;
    }

    /** Takes {@code name}, and optionally {@code preset}, {@code classes} and the family's own keys. */
    public static Model of(Map<String, ?> keys) {
        ModelFamily<?> family = Settings.choose(keys.get("name"), FAMILIES, ModelFamily::name, "model.name");
        Object classes = keys.get("classes");
        return new Model(
                Configured.of(family, keys), classes == null ? null : Settings.wholeNumber(classes, "model.classes"));
    }

    public String name() {
        return configured.family.name();
    }

    public String preset() {
        return configured.preset.name();
    }

    public Task task() {
        return configured.family.task();
    }

    public Sensors sensors() {
        return configured.sensors();
    }

    /** What a run from scratch should say, if the model's recipe expects pretrained weights. */
    public Optional<String> pretrainedAdvice() {
        return configured.pretrainedAdvice();
    }

    public Pretrained pretrained() {
        return configured.pretrained();
    }

    /** What the paper reports on a test split of this dataset and size, if anything. */
    public Optional<Published> published(String dataset, int images) {
        return configured.published().stream()
                .filter(result -> result.isOf(dataset, images))
                .findFirst();
    }

    /** The preset's default recipe. */
    public Recipe recipe() {
        return configured.preset.recipe();
    }

    /** Null while the data has yet to say; the network then has one class. */
    public @Nullable Integer classes() {
        return classes;
    }

    public Model withClasses(int count) {
        return new Model(configured, count);
    }

    /** Every key with its value, so that {@link #of} gives this model again whatever the defaults become. */
    public Map<String, Object> keys() {
        var keys = new LinkedHashMap<String, Object>();
        keys.put("name", name());
        keys.put("preset", preset());
        if (classes != null) {
            keys.put("classes", classes);
        }
        keys.putAll(Settings.toMap(configured.config));
        return keys;
    }

    /** Records the network, with a byte input [batch, height, width, 3] named after each sensor that it reads. */
    public Prediction forward(Graph graph, int height, int width) {
        return configured.forward(classes == null ? 1 : classes, graph, Shape.of(Shape.BATCH, height, width, 3));
    }

    public Description describe(int imageSize) {
        Settings.requireRange("imageSize", imageSize, Recipe.MIN_IMAGE_SIZE, Recipe.MAX_IMAGE_SIZE);
        var graph = Graph.forInference();
        forward(graph, imageSize, imageSize);
        return Description.of(graph);
    }

    /** Refuses a recipe that freezes a layer that this model lacks, or all that it has. */
    public void check(Recipe recipe) {
        if (recipe.freeze().isEmpty()) {
            return;
        }
        var graph = Graph.forTraining(recipe.freeze());
        forward(graph, recipe.imageSize(), recipe.imageSize());
        for (String layer : recipe.freeze()) {
            if (graph.parameters().stream().noneMatch(parameter -> Scope.contains(layer, parameter.name()))) {
                throw new BadInputException(
                        "training.freeze names %s, which is not a layer of %s. `describe` lists them."
                                .formatted(layer, name()));
            }
        }
        if (graph.parameters().stream().noneMatch(parameter -> graph.trains(parameter.name()))) {
            throw new BadInputException("training.freeze leaves nothing to train.");
        }
    }
}
