package io.bifocal.orchestrator.workflow;

import io.bifocal.registry.Status;
import io.bifocal.registry.experiment.StageName;
import io.temporal.activity.ActivityInterface;
import org.jspecify.annotations.Nullable;

/** Records how a workflow ended. Recording an ending twice keeps the first. */
@ActivityInterface
public interface EndingActivities {
    void endExperiment(String experimentId, Status status, @Nullable StageName failedStage, @Nullable String error);

    void failImport(String importId, String error);
}
