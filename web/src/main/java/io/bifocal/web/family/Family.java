package io.bifocal.web.family;

import io.bifocal.models.Model;
import io.bifocal.models.ModelFamily;
import java.util.List;

/** @param presets the first is the default */
public record Family(String name, String task, List<String> presets) {
    public static List<Family> all() {
        return Model.families().stream()
                .map(family -> new Family(
                        family.name(),
                        family.task().name(),
                        family.presets().stream().map(ModelFamily.Preset::name).toList()))
                .toList();
    }
}
