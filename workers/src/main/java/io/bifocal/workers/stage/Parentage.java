package io.bifocal.workers.stage;

import io.bifocal.orchestrator.spec.Leaks;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.experiment.Outputs;
import io.bifocal.registry.model.ModelVersions;
import org.springframework.stereotype.Component;

/** Recognises first weights that are one of our own results, although they came by a path or a download. */
@Component
class Parentage {
    private final ModelVersions models;
    private final Leaks leaks;
    private final Outputs outputs;

    Parentage(ModelVersions models, Leaks leaks, Outputs outputs) {
        this.models = models;
        this.leaks = leaks;
        this.outputs = outputs;
    }

    /** @throws io.bifocal.data.BadInputException if they have learned from images that the run is scored on */
    void trace(StageRun run, Artifact weights) {
        models.trainerOf(weights.sha256()).ifPresent(parentId -> {
            Leaks.Measured measured = leaks.measure(
                    run.experiment().data(), parentId, run.spec().data().allowOverlap());
            models.saveParent(run.attempt(), parentId, measured.uses());
            measured.notes().forEach(note -> outputs.addNote(run.attempt(), note));
        });
    }
}
