package io.bifocal.registry.dataset;

import io.bifocal.registry.Status;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request to make a dataset version of a folder.
 *
 * @param done pairs checked so far, of {@code total}
 * @param problems what was wrong with the folder; a pair that cannot be used is left out of the version
 * @param version set once it has succeeded
 * @param newVersion false if the dataset already had a version with this content
 */
public record DatasetImport(
        String id,
        String name,
        String source,
        Status status,
        int done,
        int total,
        List<Problem> problems,
        @Nullable String error,
        @Nullable DatasetVersion version,
        boolean newVersion,
        Instant createdAt,
        @Nullable Instant finishedAt) {

    public record Problem(String file, String message) {}
}
