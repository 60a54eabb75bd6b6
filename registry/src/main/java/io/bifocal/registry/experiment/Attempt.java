package io.bifocal.registry.experiment;

import io.bifocal.registry.Database;
import io.bifocal.registry.Status;
import org.jspecify.annotations.Nullable;

/**
 * One worker's right to write the results of one stage. A worker that seemed lost may wake after another has taken
 * over, so every write goes through {@link #write}.
 */
public final class Attempt {
    private final Database database;
    private final String experimentId;
    private final StageName stage;
    private final int number;

    Attempt(Database database, String experimentId, StageName stage, int number) {
        this.database = database;
        this.experimentId = experimentId;
        this.stage = stage;
        this.number = number;
    }

    public String experimentId() {
        return experimentId;
    }

    /**
     * Runs the statements in one transaction, during which no other attempt can begin.
     *
     * @throws SupersededException if this is no longer the stage's running attempt
     */
    public void write(Runnable statements) {
        database.atomically(() -> {
            database.lock(experimentId);
            boolean current = database.value(
                    Boolean.class,
                    "select attempt = ? and status = 'running' from stage where experiment_id = ? and name = ?",
                    number,
                    experimentId,
                    stage.toString());
            if (!current) {
                throw new SupersededException(
                        "Attempt %d at the %s stage of %s has been superseded.".formatted(number, stage, experimentId));
            }
            statements.run();
        });
    }

    public void progress(long done, long total) {
        write(() -> database.update(
                "update stage set done = ?, total = ? where experiment_id = ? and name = ?",
                done,
                total,
                experimentId,
                stage.toString()));
    }

    /** Writes work that a later attempt need not repeat. The stage's allowance of attempts starts afresh. */
    public void keep(Runnable statements) {
        write(() -> {
            statements.run();
            set("fruitless = 0");
        });
    }

    /** Writes the last results and ends the stage, both or neither. */
    public void succeed(Runnable results) {
        write(() -> {
            results.run();
            set("done = total, finished_at = now()");
            end(Status.SUCCEEDED, null);
        });
    }

    /** Ends this attempt. Whether the stage is tried again is for the workflow to say. */
    public void fail(String error) {
        write(() -> end(Status.QUEUED, error));
    }

    /** Ends this attempt through no fault of the stage, so that it does not count against the allowance. */
    public void release(String reason) {
        write(() -> {
            set("fruitless = greatest(fruitless - 1, 0)");
            end(Status.QUEUED, reason);
        });
    }

    private void set(String assignments) {
        database.update(
                "update stage set " + assignments + " where experiment_id = ? and name = ?",
                experimentId,
                stage.toString());
    }

    private void end(Status status, @Nullable String error) {
        database.update(
                "update stage set status = ?, error = ? where experiment_id = ? and name = ?",
                status.toString(),
                error,
                experimentId,
                stage.toString());
        database.update(
                "update stage_attempt set finished_at = now(), error = ? where experiment_id = ? and stage = ? and number = ?",
                error,
                experimentId,
                stage.toString(),
                number);
    }
}
