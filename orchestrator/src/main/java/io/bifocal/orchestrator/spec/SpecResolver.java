package io.bifocal.orchestrator.spec;

import io.bifocal.data.BadInputException;
import io.bifocal.models.Model;
import io.bifocal.models.Settings;
import io.bifocal.orchestrator.OrchestratorProperties;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.InitialWeights;
import io.bifocal.registry.experiment.StageName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Checks an experiment file against the models and the datasets, and fills in what it leaves out. */
@Component
public class SpecResolver {
    /** @param weights null for a start from random weights */
    public record Resolved(
            ExperimentSpec spec,
            List<DataUse> data,
            @Nullable InitialWeights weights,
            List<String> dataNotes) {
        /** What a reader of the results should know. */
        public List<String> notes() {
            var notes = new ArrayList<>(dataNotes);
            if (weights == null) {
                spec.model()
                        .pretrainedAdvice()
                        .ifPresent(advice -> notes.add(advice + " Name a file under `weights`."));
            }
            if (spec.skippedStages().contains(StageName.EVALUATE)) {
                notes.add(
                        "This run has no scores, because it has no images that it does not train on. Name a split under `data.test`.");
            }
            return notes;
        }
    }

    private final DataResolver dataResolver;
    private final WeightResolver weightResolver;
    private final OrchestratorProperties.Pools usualPools;

    SpecResolver(DataResolver dataResolver, WeightResolver weightResolver, OrchestratorProperties properties) {
        this.dataResolver = dataResolver;
        this.weightResolver = weightResolver;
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
        WeightResolver.Resolved weights = weightResolver.resolve(file.weights());
        DataSpec given = ExperimentSpec.data(keys);
        boolean testGiven = SpecFile.section(keys.get("data"), "data").containsKey("test");
        DataResolver.Resolved data = dataResolver.resolve(given, testGiven, model, weights.parentId());
        ExperimentSpec spec = ExperimentSpec.complete(
                keys,
                withClasses(model, data.classes()),
                weights.source(),
                DataSpec.of(data.uses(), given.allowOverlap()),
                usualPools);
        spec.model().check(spec.training());
        if (spec.training().patience() > 0 && spec.data().validate().isEmpty()) {
            throw new BadInputException(
                    "training.patience needs data.validate: a test split never decides when to stop.");
        }
        return new Resolved(
                spec,
                data.uses(),
                weights.source() instanceof WeightSource.None
                        ? null
                        : new InitialWeights(weights.source().toString(), weights.parentId(), null, null),
                data.notes());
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
