package io.bifocal.registry.experiment;

import io.bifocal.data.statistics.Interval;
import io.bifocal.registry.Status;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An experiment as a row of a list.
 *
 * @param stage the first stage that has neither succeeded nor been skipped; null once all have
 * @param score the {@code headline} metric on {@code scoredOn}, its first test split or, failing that, its validation
 *     split
 */
public record ExperimentSummary(
        String id,
        String name,
        String model,
        String preset,
        List<String> trainedOn,
        Status status,
        @Nullable StageName stage,
        long step,
        long steps,
        String headline,
        @Nullable Double score,
        @Nullable Interval interval,
        @Nullable String scoredOn,
        boolean onTrainingData,
        boolean onValidationData,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt) {}
