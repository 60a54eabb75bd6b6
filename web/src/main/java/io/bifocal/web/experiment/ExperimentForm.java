package io.bifocal.web.experiment;

import io.bifocal.data.BadInputException;
import io.bifocal.models.Description;
import io.bifocal.models.Model;
import io.bifocal.models.Recipe;
import io.bifocal.models.Settings;
import io.bifocal.orchestrator.spec.SpecFile;
import io.bifocal.registry.dataset.DatasetVersion;
import io.bifocal.web.family.Family;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.MultiValueMap;
import tools.jackson.databind.json.JsonMapper;

/** The form that queues an experiment. Each field is named after the key of the experiment file that it sets. */
public final class ExperimentForm {
    /** A key of the recipe, and its value in the chosen preset. */
    public record Setting(String key, String label, String usual) {}

    public record Split(String reference, int samples) {}

    private static final List<Map.Entry<String, String>> MAIN_SETTINGS = List.of(
            Map.entry("epochs", "Epochs"),
            Map.entry("imageSize", "Image size"),
            Map.entry("batchSize", "Batch size"),
            Map.entry("learningRate", "Learning rate"),
            Map.entry("seed", "Seed"));

    private final MultiValueMap<String, String> given;
    private final List<DatasetVersion> datasets;
    private final Family family;
    private final Model model;

    /**
     * @param given the fields, or else a query such as {@code ?dataset=msrs}, which names the data to start from
     * @param datasets the current version of each
     */
    ExperimentForm(MultiValueMap<String, String> given, List<DatasetVersion> datasets) {
        this.given = given;
        this.datasets = datasets.stream()
                .sorted(Comparator.comparing(dataset -> !dataset.name().equals(given.getFirst("dataset"))))
                .toList();
        this.family = families().stream()
                .filter(this::isWanted)
                .findFirst()
                .orElse(families().getFirst());
        String preset = value("model.preset");
        this.model = Model.of(Map.of(
                "name",
                family.name(),
                "preset",
                family.presets().contains(preset) ? preset : family.presets().getFirst()));
    }

    public String value(String key) {
        return Objects.requireNonNullElse(given.getFirst(key), "").strip();
    }

    public boolean has(String key, String value) {
        return given.getOrDefault(key, List.of()).contains(value);
    }

    public List<Family> families() {
        return Family.all();
    }

    public Model model() {
        return model;
    }

    public List<String> presets() {
        return family.presets();
    }

    /** The splits that suit the model. The first is the one to train on unless another is chosen. */
    public List<Split> splits() {
        return suitable()
                .flatMap(dataset -> dataset.splits().entrySet().stream()
                        .sorted(Comparator.comparing(split -> !split.getKey().equals("train")))
                        .map(split -> new Split(dataset.name() + "/" + split.getKey(), split.getValue())))
                .toList();
    }

    public List<Setting> settings() {
        Map<String, Object> recipe = Settings.toMap(model.recipe());
        return MAIN_SETTINGS.stream()
                .map(main -> new Setting(
                        "training." + main.getKey(),
                        main.getValue(),
                        new BigDecimal(String.valueOf(recipe.get(main.getKey())))
                                .stripTrailingZeros()
                                .toPlainString()))
                .toList();
    }

    /** The size asked for, or the preset's until the field holds a valid one. */
    public int imageSize() {
        try {
            Recipe recipe = Settings.override(model.recipe(), Map.of("imageSize", value("training.imageSize")), "");
            return recipe.imageSize();
        } catch (BadInputException _) {
            return model.recipe().imageSize();
        }
    }

    public Description size() {
        int classes = suitable()
                .min(Comparator.comparing(dataset -> !value("data.train").startsWith(dataset.name() + "/")))
                .map(dataset -> dataset.classes().size())
                .orElse(0);
        return (classes == 0 ? model : model.withClasses(classes)).describe(imageSize());
    }

    /** The experiment file that the filled fields amount to. */
    String file() {
        List<String> overrides = keys().filter(key -> !value(key).isEmpty())
                .map(key -> key + "="
                        + JsonMapper.shared().writeValueAsString(key.equals("data.test") ? given.get(key) : value(key)))
                .toList();
        return SpecFile.read("", overrides).text();
    }

    /** The field that an error is about. Such errors begin with their key. */
    @Nullable
    String fieldOf(String error) {
        return keys().filter(key -> error.startsWith(key + " ") || error.startsWith(key + ":"))
                .findFirst()
                .orElse(null);
    }

    private Stream<DatasetVersion> suitable() {
        return datasets.stream().filter(dataset -> dataset.task().equals(family.task()));
    }

    private Stream<String> keys() {
        return Stream.concat(
                Stream.of(
                        "name",
                        "model.name",
                        "model.preset",
                        "weights",
                        "data.train",
                        "data.validate",
                        "data.test",
                        "data.allowOverlap"),
                settings().stream().map(Setting::key));
    }

    /** The family that was chosen or, before a choice, one that suits the first dataset. */
    private boolean isWanted(Family family) {
        return given.containsKey("model.name")
                ? has("model.name", family.name())
                : !datasets.isEmpty() && datasets.getFirst().task().equals(family.task());
    }
}
