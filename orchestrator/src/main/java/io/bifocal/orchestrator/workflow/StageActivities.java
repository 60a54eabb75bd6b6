package io.bifocal.orchestrator.workflow;

import io.temporal.activity.ActivityInterface;

/**
 * The stages of an experiment, each named after its {@link io.bifocal.registry.experiment.StageName}. A stage reads its
 * inputs from the registry and writes its results there, and does nothing if it has already ended.
 */
@ActivityInterface
public interface StageActivities {
    void prepare(String experimentId);

    void train(String experimentId);

    void evaluate(String experimentId);

    void robustness(String experimentId);

    void export(String experimentId);

    void register(String experimentId);
}
