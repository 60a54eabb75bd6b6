package io.bifocal.registry.experiment;

import io.bifocal.registry.Database;
import io.bifocal.registry.OpenWorkflows;
import io.bifocal.registry.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The beginning and the end of an experiment. */
@Component
public class Lifecycle {
    private final Database database;
    private final OpenWorkflows workflows;
    private final Outbox outbox;

    Lifecycle(Database database, OpenWorkflows workflows, Outbox outbox) {
        this.database = database;
        this.workflows = workflows;
        this.outbox = outbox;
    }

    /** Stores an experiment together with the duty to start its workflow with this input. */
    public void create(String id, NewExperiment experiment, Object workflowInput) {
        database.atomically(() -> {
            database.update(
                    """
                    insert into experiment (id, name, model, preset, task, headline, source, spec, notes, submitted_by)
                    values (?, ?, ?, ?, ?, ?, ?, ?::json, ?::json, ?)""",
                    id,
                    experiment.name(),
                    experiment.model(),
                    experiment.preset(),
                    experiment.task(),
                    experiment.headline(),
                    experiment.source(),
                    Database.json(experiment.spec()),
                    Database.json(experiment.notes()),
                    experiment.submittedBy());
            database.update("""
                    insert into experiment_data
                        (experiment_id, position, role, label, version_id, split, overlap, near_duplicates)
                    select ?, position, role, label, version_id, split, overlap, near_duplicates
                    from json_populate_recordset(null::experiment_data, ?::json)""", id, Database.json(experiment.data()));
            for (StageName stage : StageName.values()) {
                Status status = experiment.skipped().contains(stage) ? Status.SKIPPED : Status.QUEUED;
                database.update(
                        "insert into stage (experiment_id, name, position, status, pool) values (?, ?, ?, ?, ?)",
                        id,
                        stage.toString(),
                        List.of(StageName.values()).indexOf(stage),
                        status.toString(),
                        experiment.pools().get(stage));
            }
            InitialWeights weights = experiment.weights();
            if (weights != null) {
                database.update(
                        "insert into initial_weights values (?, ?, ?)", id, weights.source(), weights.parentId());
            }
            Outputs.attach(database, id, Experiment.SPEC, experiment.specFile());
            workflows.open(OpenWorkflows.Kind.EXPERIMENT, id, workflowInput);
            outbox.add(id, Outbox.Topic.SUBMISSION);
        });
    }

    /**
     * Ends an experiment, unless it has ended, and with it every attempt that is still running.
     *
     * @param failedStage the stage that the error belongs to, if any
     */
    public void finish(String id, Status status, @Nullable StageName failedStage, @Nullable String error) {
        database.atomically(() -> {
            database.lock(id);
            int changed = database.update(
                    "update experiment set status = ?, error = ?, finished_at = now() where id = ? and finished_at is null",
                    status.toString(),
                    error,
                    id);
            if (changed == 0) {
                return;
            }
            if (failedStage != null) {
                database.update(
                        "update stage set status = 'failed', error = ?, finished_at = now() where experiment_id = ? and name = ?",
                        error,
                        id,
                        failedStage.toString());
            }
            database.update("""
                    update stage set status = 'cancelled', finished_at = case when started_at is not null then now() end
                    where experiment_id = ? and status in ('queued', 'running')""", id);
            database.update(
                    "update stage_attempt set finished_at = now() where experiment_id = ? and finished_at is null", id);
            workflows.close(OpenWorkflows.Kind.EXPERIMENT, id);
            outbox.add(id, Outbox.Topic.CURVES);
            outbox.add(id, Outbox.Topic.STATUS);
        });
    }
}
