package io.bifocal.orchestrator.workflow;

@ActivityInterface
public interface ImportActivities {
    void importDataset(String importId);
}
