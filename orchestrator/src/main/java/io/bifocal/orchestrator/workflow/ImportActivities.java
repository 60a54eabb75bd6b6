package io.bifocal.orchestrator.workflow;

import io.temporal.activity.ActivityInterface;

@ActivityInterface
public interface ImportActivities {
    void importDataset(String importId);
}
