package io.bifocal.registry;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where an experiment, a stage or an import stands. Only a stage can be skipped. */
public enum Status {
    QUEUED,
    RUNNING,
    PAUSED,
    SUCCEEDED,
    FAILED,
    CANCELLED,
    SKIPPED;

    public boolean finished() {
        return this != QUEUED && this != RUNNING && this != PAUSED;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
