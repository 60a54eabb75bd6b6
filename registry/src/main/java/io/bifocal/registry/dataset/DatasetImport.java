package io.bifocal.registry.dataset;

import io.bifocal.registry.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request to make a dataset version.
 *
 * @param source a folder or an S3 prefix
 * @param description a dataset.yaml to use in place of the source's own
 * @param done pairs checked so far, of {@code total}
 * @param problems those of the report
 * @param report as {@code dataset check} gives it; set once it has succeeded, and likewise {@code version}
 * @param newVersion false if the dataset already had a version with this content
 */
public record DatasetImport(
        String id,
        String name,
        String source,
        @Nullable String description,
        Status status,
        int done,
        int total,
        List<Problem> problems,
        @Nullable Map<String, Object> report,
        @Nullable String error,
        @Nullable DatasetVersion version,
        boolean newVersion,
        Instant createdAt,
        @Nullable Instant finishedAt) {
    /** @param kind null in a report that an early release stored */
    public record Problem(
            String file, String message, @Nullable String kind) {}
}
