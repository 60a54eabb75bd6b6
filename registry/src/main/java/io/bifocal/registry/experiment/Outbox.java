package io.bifocal.registry.experiment;

import io.bifocal.registry.Database;
import org.springframework.stereotype.Component;

/** Notes, in the transaction that makes a change, that MLflow has yet to hear of it. */
@Component
public class Outbox {
    /** The part of an experiment that changed. The mirror sends that part as it then stands. */
    public enum Topic {
        SUBMISSION,
        STATUS,
        CURVES,
        SCORES,
        WEIGHTS,
        EXPORT,
        MODEL
    }

    private final Database database;

    Outbox(Database database) {
        this.database = database;
    }

    public void add(String experimentId, Topic topic) {
        database.update("insert into mlflow_outbox (experiment_id, topic) values (?, ?)", experimentId, topic.name());
    }
}
