package io.bifocal.registry.model;

import io.bifocal.registry.Database;
import io.bifocal.registry.experiment.Attempt;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Outbox;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Numbers trained models under their names. */
@Component
public class ModelVersions {
    /** A split that an experiment used. */
    public record UsedSplit(DataUse.Role role, long versionId, String split) {}

    private final Database database;
    private final Outbox outbox;

    ModelVersions(Database database, Outbox outbox) {
        this.database = database;
        this.outbox = outbox;
    }

    /** Makes the attempt's experiment the next version of the named model. */
    public void register(Attempt attempt, String name) {
        attempt.write(() -> {
            database.lock("model " + name);
            database.update(
                    "insert into model_version select ?, coalesce(max(version), 0) + 1, ? from model_version where name = ?",
                    name,
                    attempt.experimentId(),
                    name);
            outbox.add(attempt.experimentId(), Outbox.Topic.MODEL);
        });
    }

    /** @param version null for the newest */
    public Optional<ModelVersion> find(String name, @Nullable Integer version) {
        return database.find(
                ModelVersion.class,
                "select * from model_version where name = ? and version = coalesce(?::int, version) order by version desc limit 1",
                name,
                version);
    }

    /** The first experiment whose trained weights are this very file. */
    public Optional<String> trainerOf(String sha256) {
        record Row(String id) {}
        return database.find(Row.class, """
                select e.id from experiment e join experiment_artifact a on a.experiment_id = e.id
                where a.sha256 = ? and a.name = ? order by e.seq limit 1""", sha256, Experiment.WEIGHTS).map(Row::id);
    }

    /** Records that an experiment's first weights turned out to be another's result, and the overlap that follows. */
    public void saveParent(Attempt attempt, String parentId, List<DataUse> data) {
        String id = attempt.experimentId();
        attempt.write(() -> {
            database.update("update initial_weights set parent_id = ? where experiment_id = ?", parentId, id);
            database.update("""
                    update experiment_data d set overlap = given.overlap, near_duplicates = given.near_duplicates
                    from json_populate_recordset(null::experiment_data, ?::json) given
                    where d.experiment_id = ? and d.position = given.position""", Database.json(data), id);
        });
    }

    /** The data of an experiment and of every experiment that its weights descend from. */
    public List<UsedSplit> ancestralData(String experimentId) {
        return database.list(UsedSplit.class, """
                with recursive line (id) as (
                    select ?::text
                    union select parent_id from initial_weights join line on experiment_id = line.id)
                select distinct role, version_id, split from experiment_data join line on experiment_id = line.id""", experimentId);
    }
}
