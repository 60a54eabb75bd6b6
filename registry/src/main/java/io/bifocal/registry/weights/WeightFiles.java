package io.bifocal.registry.weights;

import io.bifocal.registry.Database;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Weight files that came from outside. Each is known as {@code sha256:DIGEST}, and a download also by its name. */
@Component
public class WeightFiles {
    public static final long MAX_BYTES = 4L << 30;

    private final Database database;
    private final ArtifactStore store;

    WeightFiles(Database database, ArtifactStore store) {
        this.database = database;
        this.store = store;
    }

    /** Lets experiments start from a file of the store. Returns the value of their {@code weights} key. */
    public String add(Artifact file) {
        String name = "sha256:" + file.sha256();
        remember(name, file);
        return name;
    }

    /** Empty if the name is unknown, or its file has left the store. */
    public Optional<Artifact> find(String name) {
        return database.find(Artifact.class, "select * from weight_file where name = ?", name)
                .filter(store::has);
    }

    public void remember(String name, Artifact file) {
        database.update("""
                insert into weight_file values (?, ?, ?)
                on conflict (name) do update set sha256 = excluded.sha256, bytes = excluded.bytes""", name, file.sha256(), file.bytes());
    }
}
