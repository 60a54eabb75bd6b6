package io.bifocal.web.family;

import io.bifocal.models.Description;
import io.bifocal.models.Model;
import io.bifocal.models.Settings;
import io.bifocal.web.http.Items;
import io.bifocal.web.http.NotFoundException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class FamilyApi {
    /** @param macs for one pair at the recipe's image size */
    record Described(
            Map<String, Object> model,
            Map<String, Object> training,
            long parameters,
            long macs,
            List<Description.Layer> layers) {}

    @GetMapping("/api/v1/families")
    Items<Family> list() {
        return new Items<>(Family.all());
    }

    @GetMapping("/api/v1/families/{name}")
    Described describe(@PathVariable String name, @RequestParam Map<String, String> query) {
        if (Family.all().stream().noneMatch(family -> family.name().equals(name))) {
            throw new NotFoundException("model family", name);
        }
        var keys = new HashMap<>(query);
        keys.put("name", name);
        Model model = Model.of(keys);
        Description size = model.describe(model.recipe().imageSize());
        return new Described(
                model.keys(), Settings.toMap(model.recipe()), size.parameters(), size.macs(), size.layers());
    }
}
