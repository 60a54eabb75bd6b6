package io.bifocal.registry.experiment;

import io.bifocal.registry.Database;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The checkpoints of trainings that have not finished. */
@Component
public class Checkpoints {
    /** The newest, and one to fall back on if that is damaged. */
    private static final int KEPT = 2;

    public record Saved(int step, String sha256, long bytes) {
        public Artifact artifact() {
            return new Artifact(sha256, bytes);
        }
    }

    private final Database database;
    private final ArtifactStore store;
    private final Outbox outbox;

    Checkpoints(Database database, ArtifactStore store, Outbox outbox) {
        this.database = database;
        this.store = store;
        this.outbox = outbox;
    }

    /** The newest checkpoint whose file is as it was written. */
    public Optional<Saved> newestSound(String experimentId) {
        return database
                .list(Saved.class, "select * from checkpoint where experiment_id = ? order by step desc", experimentId)
                .stream()
                .filter(saved -> store.isSound(saved.artifact()))
                .findFirst();
    }

    /** The curves must already reach this step. */
    public void save(Attempt attempt, int step, ArtifactStore.Content content) {
        String id = attempt.experimentId();
        Artifact file = store.write(content);
        var unwanted = new ArrayList<>(List.of(file));
        try {
            attempt.keep(() -> {
                // Any from this step on were passed over as damaged.
                unwanted.addAll(database.list(
                        Artifact.class,
                        "delete from checkpoint where experiment_id = ? and step >= ? returning *",
                        id,
                        step));
                database.update("insert into checkpoint values (?, ?, ?, ?)", id, step, file.sha256(), file.bytes());
                unwanted.addAll(keepNewest(id, KEPT));
                outbox.add(id, Outbox.Topic.CURVES);
            });
        } finally {
            deleteUnlisted(unwanted);
        }
    }

    /** For when the trained weights have been stored. */
    public void removeAll(String experimentId) {
        deleteUnlisted(keepNewest(experimentId, 0));
    }

    private List<Artifact> keepNewest(String experimentId, int count) {
        return database.list(Artifact.class, """
                delete from checkpoint where (experiment_id, step) in (
                    select experiment_id, step from checkpoint where experiment_id = ? order by step desc offset ?)
                returning *""", experimentId, count);
    }

    /** Runs of the same experiment file write the same bytes, so another run may still need a file. */
    private void deleteUnlisted(List<Artifact> files) {
        for (Artifact file : files) {
            if (!database.value(
                    Boolean.class, "select exists (select from checkpoint where sha256 = ?)", file.sha256())) {
                store.delete(file);
            }
        }
    }
}
