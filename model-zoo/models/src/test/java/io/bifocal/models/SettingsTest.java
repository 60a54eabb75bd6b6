package io.bifocal.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
    private final Model model = Model.of(Map.of("name", "ldfe", "preset", "nano"));

    @Test
    void aNestedKeyLeavesItsNeighboursAlone() {
        Recipe recipe = override(Map.of("epochs", "5", "learningRate", "1e-3", "optimizer", Map.of("method", "SGD")));

        assertThat(recipe.epochs()).isEqualTo(5);
        assertThat(recipe.learningRate()).isEqualTo(0.001);
        assertThat(recipe.optimizer().method()).isEqualTo(Recipe.Optimizer.Method.SGD);
        assertThat(recipe.optimizer().momentum())
                .isEqualTo(model.recipe().optimizer().momentum());
    }

    @Test
    void resolvedKeysGiveTheSameRecipeWhateverTheDefaults() {
        Recipe other = Model.of(Map.of("name", "leaf-mamba")).recipe();

        assertThat(override(Settings.toMap(other))).isEqualTo(other);
    }

    @Test
    void resolvedKeysGiveTheSameModel() {
        Map<String, Object> keys = Model.of(Map.of("name", "LDFE", "stages", "5, 2", "swap", "no"))
                .withClasses(4)
                .keys();

        assertThat(keys)
                .containsEntry("stages", List.of(2, 5))
                .containsEntry("swap", false)
                .containsEntry("preset", "paper");
        assertThat(Model.of(keys).keys()).isEqualTo(keys);
    }

    @Test
    void mistakesAreNamedWithTheirPlace() {
        refuses(Map.of("epoch", 3), "training.epoch is not a setting. Did you mean training.epochs?");
        refuses(Map.of("image_size", 3), "Did you mean training.imageSize?");
        refuses(Map.of("epochs", 2.5), "training.epochs must be a whole number, but is 2.5.");
        refuses(Map.of("epochs", 0), "training.epochs must be from 1 to 10000, but is 0.");
        refuses(Map.of("learningRate", "NaN"), "training.learningRate must be a number");
        refuses(Map.of("optimizer", "sgd"), "training.optimizer must be a section with keys among [method");
        refuses(
                Map.of("optimizer", Map.of("method", "lion")),
                "training.optimizer.method must be one of sgd, adam, adamw");
        refuses(Map.of("ema", Map.of("decay", 2)), "training.ema.decay must be from 0 to");
    }

    @Test
    void anUnknownModelOrKeyIsRefused() {
        assertThatThrownBy(() -> Model.of(Map.of("name", "yolo")))
                .hasMessage("model.name must be one of ldfe, leaf-mamba, but is yolo.");
        assertThatThrownBy(() -> Model.of(Map.of("name", "ldfe", "clases", 3)))
                .hasMessageEndingWith("Did you mean model.classes?");
    }

    @Test
    void onlyRealLayersCanBeFrozenAndNotAllOfThem() {
        assertThatThrownBy(() -> model.check(override(Map.of("freeze", "rgb, nec"))))
                .hasMessageContaining("names nec,");
        assertThatThrownBy(() -> model.check(override(Map.of("freeze", "rgb, aux, fusion, neck, head"))))
                .hasMessageContaining("nothing to train");
    }

    private Recipe override(Map<String, ?> keys) {
        return Settings.override(model.recipe(), keys, "training");
    }

    private void refuses(Map<String, ?> keys, String message) {
        assertThatThrownBy(() -> override(keys))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
