package io.bifocal.workers.stage;

import io.bifocal.orchestrator.workflow.StageActivities;
import io.bifocal.registry.experiment.StageName;
import io.bifocal.registry.model.ModelVersions;
import io.bifocal.workers.dataset.VerifyJob;
import org.springframework.stereotype.Component;

@Component
class Stages implements StageActivities {
    private final StageRunner runner;
    private final VerifyJob verifyJob;
    private final FirstWeights firstWeights;
    private final Training training;
    private final Scoring scoring;
    private final Exporting exporting;
    private final ModelVersions models;

    Stages(
            StageRunner runner,
            VerifyJob verifyJob,
            FirstWeights firstWeights,
            Training training,
            Scoring scoring,
            Exporting exporting,
            ModelVersions models) {
        this.runner = runner;
        this.verifyJob = verifyJob;
        this.firstWeights = firstWeights;
        this.training = training;
        this.scoring = scoring;
        this.exporting = exporting;
        this.models = models;
    }

    @Override
    public void prepare(String experimentId) {
        runner.run(experimentId, StageName.PREPARE, run -> {
            verifyJob.run(run.experiment(), run.pulse());
            firstWeights.prepare(run);
            run.succeed(() -> {});
        });
    }

    @Override
    public void train(String experimentId) {
        runner.run(experimentId, StageName.TRAIN, training::run);
    }

    @Override
    public void evaluate(String experimentId) {
        runner.run(experimentId, StageName.EVALUATE, scoring::evaluate);
    }

    @Override
    public void robustness(String experimentId) {
        runner.run(experimentId, StageName.ROBUSTNESS, scoring::stress);
    }

    @Override
    public void export(String experimentId) {
        runner.run(experimentId, StageName.EXPORT, exporting::run);
    }

    @Override
    public void register(String experimentId) {
        runner.run(
                experimentId,
                StageName.REGISTER,
                run -> run.succeed(() ->
                        models.register(run.attempt(), run.spec().register().name())));
    }
}
