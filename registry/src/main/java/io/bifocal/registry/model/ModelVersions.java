package io.bifocal.registry.model;

import io.bifocal.registry.Database;
import io.bifocal.registry.experiment.Attempt;
import io.bifocal.registry.experiment.Outbox;
import org.springframework.stereotype.Component;

/** Numbers trained models under their names. A version's experiment holds its files and all that made it. */
@Component
public class ModelVersions {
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
}
