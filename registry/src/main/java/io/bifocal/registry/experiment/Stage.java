package io.bifocal.registry.experiment;

import io.bifocal.registry.Status;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param pool the workers that it waits for; null if any worker will do
 * @param done of {@code total}: optimiser steps in training, images elsewhere; both 0 until it has begun
 * @param error why it failed, or why the last attempt did while it waits for the next
 */
public record Stage(
        StageName name,
        Status status,
        @Nullable String pool,
        long done,
        long total,
        @Nullable String error,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        List<AttemptRecord> attempts) {

    public record AttemptRecord(
            int number,
            String worker,
            String hardware,
            String codeVersion,
            @Nullable String error,
            Instant startedAt,
            @Nullable Instant finishedAt) {}
}
