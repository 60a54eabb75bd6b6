package io.bifocal.registry.experiment;

import io.bifocal.registry.Database;
import io.bifocal.registry.Page;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads experiments. */
@Component
public class Experiments {
    public static final int MAX_PAGE = 500;

    // One statement, so that the status and the results are of the same moment.
    private static final String DETAIL = """
            with e as (select * from experiment where id = ?),
            data as (
                select d.*, v.name as dataset, v.version, v.digest, (v.splits ->> d.split)::int as samples
                from e join experiment_data d on d.experiment_id = e.id join dataset_version v on v.id = d.version_id),
            scores as (
                select s.data_position, s.test, s.severity, s.scene, s.images, s.metrics, s."interval", s.paper,
                    data.label as data, data.overlap > 0 as on_training_data, data.role = 'validate' as on_validation_data,
                    data.near_duplicates,
                    (s.metrics ->> e.headline)::float8 / nullif((clean.metrics ->> e.headline)::float8, 0) as retained
                from e, data join evaluation s on (s.experiment_id, s.data_position) = (data.experiment_id, data.position)
                left join evaluation clean on (clean.experiment_id, clean.data_position) = (s.experiment_id, s.data_position)
                    and clean.test = 'clean' and s.test <> 'clean'),
            stages as (
                select s.*, array(select to_json(a) from stage_attempt a
                                  where (a.experiment_id, a.stage) = (e.id, s.name) order by number) as attempts
                from e join stage s on s.experiment_id = e.id),
            files as (select a.* from e join experiment_artifact a on a.experiment_id = e.id)
            select e.*, train.done as step, train.total as steps, trainer.hardware, trainer.code_version,
                (select "values" -> 'loss' from curve_point where experiment_id = e.id order by step desc limit 1) as loss,
                (select sha256 from files where name = 'weights.safetensors') as weights_sha256,
                (select coalesce(json_object_agg(data, metrics order by data_position), '{}')
                 from scores where test = 'clean') as metrics,
                array(select label from data where overlap > 0 order by position) as on_training_data,
                array(select to_json(scores) from scores where test = 'clean' order by data_position) as scores,
                array(select to_json(scores) from scores where test <> 'clean'
                      order by data_position, test, severity, scene) as robustness,
                (select to_jsonb(x) || to_jsonb(files) from export x
                 join files on (files.experiment_id, files.name) = (x.experiment_id, x.artifact)
                 where x.artifact = 'model.onnx') as export,
                (select to_json(w) from initial_weights w where w.experiment_id = e.id) as initial_weights,
                (select to_json(m) from model_version m where m.experiment_id = e.id) as model_version,
                array(select to_json(stages) from stages order by position) as stages,
                array(select to_json(data) from data order by position) as data,
                array(select to_json(files) from files order by name) as artifacts,
                (select json_build_object('experiment_id', mlflow_experiment_id, 'run_id', run_id)
                 from mlflow_run where experiment_id = e.id) as mlflow
            from e
            join stage train on (train.experiment_id, train.name) = (e.id, 'train')
            left join stage_attempt trainer
                on (trainer.experiment_id, trainer.stage, trainer.number) = (e.id, 'train', train.attempt)""";

    private static final String LIST = """
            select e.id, e.name, e.model, e.preset, e.status, e.headline, e.created_at, e.started_at, e.finished_at,
                train.done as step, train.total as steps, tested.score, tested."interval", tested.scored_on,
                array(select label from experiment_data where experiment_id = e.id and role = 'train'
                      order by position) as trained_on,
                coalesce(tested.overlap > 0, false) as on_training_data,
                coalesce(tested.role = 'validate', false) as on_validation_data,
                (select name from stage where experiment_id = e.id and status not in ('succeeded', 'skipped')
                 order by status <> 'failed', position limit 1) as stage
            from (select * from experiment
                  where seq <= coalesce((select seq from experiment where id = ?), 9223372036854775807)
                  order by seq desc limit ?) e
            join stage train on (train.experiment_id, train.name) = (e.id, 'train')
            left join lateral (
                select s.metrics -> e.headline as score, s."interval", d.label as scored_on, d.overlap, d.role
                from evaluation s join experiment_data d on (d.experiment_id, d.position) = (e.id, s.data_position)
                where s.experiment_id = e.id and s.test = 'clean'
                order by d.role <> 'test', d.position limit 1) tested on true
            order by e.seq desc""";

    private final Database database;

    Experiments(Database database) {
        this.database = database;
    }

    public Optional<Experiment> find(String id) {
        return database.find(Experiment.class, DETAIL, id);
    }

    /**
     * Newest first. Pages stay the same while experiments are added.
     *
     * @param cursor the {@code next} of the page before; null for the first page
     * @param limit brought within 1 to {@link #MAX_PAGE}
     */
    public Page<ExperimentSummary> list(@Nullable String cursor, int limit) {
        int size = Math.clamp(limit, 1, MAX_PAGE);
        List<ExperimentSummary> rows = database.list(ExperimentSummary.class, LIST, cursor, size + 1);
        return rows.size() > size
                ? new Page<>(rows.subList(0, size), rows.get(size).id())
                : new Page<>(rows, null);
    }
}
