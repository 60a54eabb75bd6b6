package io.bifocal.workers.stage;

import io.bifocal.data.Task;
import io.bifocal.orchestrator.spec.ExperimentSpec;
import io.bifocal.registry.experiment.Attempt;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.workers.activity.Pulse;

/** What a stage works with. */
record StageRun(Experiment experiment, ExperimentSpec spec, Attempt attempt, Pulse pulse) {
    Task task() {
        return spec.model().task();
    }

    /** Records the final progress, and then the results together with the stage's success. */
    void succeed(Runnable results) {
        pulse.report();
        attempt.succeed(results);
    }
}
