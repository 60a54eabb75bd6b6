package io.bifocal.workers.stage;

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
