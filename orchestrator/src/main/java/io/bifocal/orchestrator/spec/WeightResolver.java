package io.bifocal.orchestrator.spec;

import io.bifocal.data.BadInputException;
import io.bifocal.orchestrator.DataRoots;
import io.bifocal.registry.model.ModelVersion;
import io.bifocal.registry.model.ModelVersions;
import io.bifocal.registry.weights.WeightFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Checks what can be known of an experiment's first weights without reading them. */
@Component
class WeightResolver {
    /** @param parentId the experiment that trained the weights, if it is one of ours */
    record Resolved(WeightSource source, @Nullable String parentId) {}

    private final ModelVersions models;
    private final WeightFiles files;
    private final DataRoots roots;

    WeightResolver(ModelVersions models, WeightFiles files, DataRoots roots) {
        this.models = models;
        this.files = files;
        this.roots = roots;
    }

    Resolved resolve(WeightSource source) {
        return switch (source) {
            case WeightSource.Registered(String name, Integer version) -> {
                ModelVersion model = models.find(name, version)
                        .orElseThrow(
                                () -> new BadInputException(
                                        "weights names " + source
                                                + ", which is not a registered model. `show ID` gives the model version of an experiment."));
                yield new Resolved(new WeightSource.Registered(name, model.version()), model.experimentId());
            }
            case WeightSource.Stored _
            when files.find(source.toString()).isEmpty() ->
                throw new BadInputException("weights names " + source + ", which has not been uploaded.");
            case WeightSource.Stored(String sha256) ->
                new Resolved(source, models.trainerOf(sha256).orElse(null));
            case WeightSource.File(Path path) -> new Resolved(new WeightSource.File(roots.confine(path)), null);
            default -> new Resolved(source, null);
        };
    }
}
