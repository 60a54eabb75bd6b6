package io.bifocal.registry.experiment;

import io.bifocal.registry.Database;
import io.bifocal.registry.artifact.Artifact;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The files and notes that stages make. */
@Component
public class Outputs {
    private final Database database;
    private final Outbox outbox;

    Outputs(Database database, Outbox outbox) {
        this.database = database;
        this.outbox = outbox;
    }

    /** Tells the readers of the results something, unless an earlier attempt has said the same. */
    public void addNote(Attempt attempt, String note) {
        String id = attempt.experimentId();
        attempt.write(() -> {
            database.update("""
                    update experiment set notes = (notes::jsonb || to_jsonb(?::text))::json
                    where id = ? and not notes::jsonb @> to_jsonb(?::text)""", note, id, note);
            outbox.add(id, Outbox.Topic.STATUS);
        });
    }

    public void saveInitialWeights(Attempt attempt, Artifact file, InitialWeights.Report report) {
        attempt.keep(() -> database.update(
                "update initial_weights set sha256 = ?, report = ?::json where experiment_id = ?",
                file.sha256(),
                Database.json(report),
                attempt.experimentId()));
    }

    public void saveWeights(Attempt attempt, Artifact weights, @Nullable Integer bestEpoch) {
        String id = attempt.experimentId();
        attempt.write(() -> {
            attach(database, id, Experiment.WEIGHTS, weights);
            database.update("update experiment set best_epoch = ? where id = ?", bestEpoch, id);
            outbox.add(id, Outbox.Topic.CURVES);
            outbox.add(id, Outbox.Topic.WEIGHTS);
        });
    }

    public void saveExport(Attempt attempt, Export export) {
        String id = attempt.experimentId();
        attempt.write(() -> {
            attach(database, id, Experiment.ONNX, new Artifact(export.sha256(), export.bytes()));
            database.update(
                    "insert into export values (?, ?, ?, ?, ?, ?)",
                    id,
                    Experiment.ONNX,
                    export.maxAbsError(),
                    export.trainedScore(),
                    export.exportedScore(),
                    export.images());
            outbox.add(id, Outbox.Topic.EXPORT);
        });
    }

    static void attach(Database database, String experimentId, String name, Artifact artifact) {
        database.update(
                "insert into experiment_artifact values (?, ?, ?, ?)",
                experimentId,
                name,
                artifact.sha256(),
                artifact.bytes());
    }
}
