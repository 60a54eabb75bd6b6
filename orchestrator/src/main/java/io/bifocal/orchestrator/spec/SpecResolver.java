package io.bifocal.orchestrator.spec;

import io.bifocal.data.BadInputException;
import io.bifocal.models.Model;
import io.bifocal.models.Settings;
import io.bifocal.orchestrator.OrchestratorProperties;
import io.bifocal.registry.experiment.DataUse;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Checks an experiment file against the models and the datasets, and fills in what it leaves out. */
@Component
public class SpecResolver {
    public record Resolved(ExperimentSpec spec, List<DataUse> data) {}

    private final DataResolver dataResolver;
    private final OrchestratorProperties.Pools usualPools;

    SpecResolver(DataResolver dataResolver, OrchestratorProperties properties) {
        this.dataResolver = dataResolver;
        this.usualPools = properties.pools();
    }

    /** @throws BadInputException naming the first key that is wrong */
    public Resolved resolve(SpecFile file) {
        Map<String, ?> keys = file.keys();
        keys.keySet().forEach(key -> Settings.requireKey(key, ExperimentSpec.SECTIONS, ""));
        if (keys.get("model") == null) {
            throw new BadInputException("model is required, as in `model: {name: %s}`."
                    .formatted(Model.families().getFirst().name()));
        }
        Model model = ExperimentSpec.model(keys);
        DataSpec given = ExperimentSpec.data(keys);
        boolean testGiven = SpecFile.section(keys.get("data"), "data").containsKey("test");
        DataResolver.Resolved data = dataResolver.resolve(given, testGiven, model);
        ExperimentSpec spec = ExperimentSpec.complete(
                keys, withClasses(model, data.classes()), DataSpec.of(data.uses(), given.allowOverlap()), usualPools);
        spec.model().check(spec.training());
        return new Resolved(spec, data.uses());
    }

    private static Model withClasses(Model model, List<String> classes) {
        if (classes.isEmpty()) {
            return model;
        }
        Integer stated = model.classes();
        if (stated != null && stated != classes.size()) {
            throw new BadInputException("model.classes is %d, but the data has %d: %s. Leave it out to use the data's."
                    .formatted(stated, classes.size(), String.join(", ", classes)));
        }
        return model.withClasses(classes.size());
    }
}
