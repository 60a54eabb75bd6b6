package io.bifocal.orchestrator.workflow;

import io.bifocal.registry.Status;
import io.bifocal.registry.dataset.DatasetImports;
import io.bifocal.registry.experiment.Lifecycle;
import io.bifocal.registry.experiment.StageName;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

@Component
class Endings implements EndingActivities {
    private final Lifecycle lifecycle;
    private final DatasetImports imports;

    Endings(Lifecycle lifecycle, DatasetImports imports) {
        this.lifecycle = lifecycle;
        this.imports = imports;
    }

    @Override
    public void endExperiment(
            String experimentId, Status status, @Nullable StageName failedStage, @Nullable String error) {
        lifecycle.finish(experimentId, status, failedStage, error);
    }

    @Override
    public void failImport(String importId, String error) {
        imports.fail(importId, error);
    }
}
