package io.bifocal.registry.experiment;

import static java.util.Objects.requireNonNullElse;

import io.bifocal.registry.Database;
import io.bifocal.registry.Status;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Hands a stage to a worker. */
@Component
public class Attempts {
    /** Attempts in a row that may end with nothing kept. A run that keeps reaching checkpoints is never given up. */
    public static final int MAX_FRUITLESS = 3;

    /** Who makes an attempt, on what, with which code. */
    public record Worker(String name, String hardware, String codeVersion) {}

    /** The stage has used up its attempts. */
    public static final class ExhaustedException extends RuntimeException {
        ExhaustedException(String message) {
            super(message);
        }
    }

    private record State(
            Status status,
            int attempt,
            int fruitless,
            @Nullable String error) {}

    private static final String LOST =
            "The worker stopped answering. It may have been killed, run out of memory or lost its machine.";

    private final Database database;
    private final Outbox outbox;

    Attempts(Database database, Outbox outbox) {
        this.database = database;
        this.outbox = outbox;
    }

    /** Begins an attempt, which supersedes all earlier ones. Empty if the stage has already ended. */
    public Optional<Attempt> begin(String experimentId, StageName stage, Worker worker) {
        return database.inTransaction(() -> {
            database.lock(experimentId);
            State state = database.find(
                            State.class,
                            "select * from stage where experiment_id = ? and name = ?",
                            experimentId,
                            stage.toString())
                    .orElseThrow(() ->
                            new ExhaustedException("This worker's database has no experiment " + experimentId + "."));
            if (state.status().finished()) {
                return Optional.empty();
            }
            if (state.fruitless() >= MAX_FRUITLESS) {
                throw new ExhaustedException("%d attempts in a row made no progress. The last: %s"
                        .formatted(MAX_FRUITLESS, requireNonNullElse(state.error(), LOST)));
            }
            int number = state.attempt() + 1;
            database.update("""
                    update stage_attempt set finished_at = now(), error = ?
                    where experiment_id = ? and stage = ? and finished_at is null""", LOST, experimentId, stage.toString());
            database.update("""
                    update stage set status = 'running', attempt = ?, fruitless = fruitless + 1, error = null,
                        started_at = coalesce(started_at, now())
                    where experiment_id = ? and name = ?""", number, experimentId, stage.toString());
            database.update(
                    "insert into stage_attempt values (?, ?, ?, ?, ?, ?)",
                    experimentId,
                    stage.toString(),
                    number,
                    worker.name(),
                    worker.hardware(),
                    worker.codeVersion());
            // Preparation needs no device, so an experiment counts as queued until its pool takes it.
            if (stage == StageName.TRAIN) {
                database.update(
                        "update experiment set status = 'running', started_at = coalesce(started_at, now()) where id = ?",
                        experimentId);
                outbox.add(experimentId, Outbox.Topic.STATUS);
            }
            return Optional.of(new Attempt(database, experimentId, stage, number));
        });
    }
}
