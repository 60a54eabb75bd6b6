package io.bifocal.orchestrator.workflow;

@Component
class Endings implements EndingActivities {
    private final Lifecycle lifecycle;
    private final DatasetImports imports;

    Endings(Lifecycle lifecycle, DatasetImports imports) {
        this.lifecycle = lifecycle;
        this.imports = imports;
    }

    @Override
    public void endExperiment(String experimentId, Status status, @Nullable StageName failedStage, @Nullable String error) {
        lifecycle.finish(experimentId, status, failedStage, error);
    }

    @Override
    public void failImport(String importId, String error) {
        imports.fail(importId, error);
    }
}
