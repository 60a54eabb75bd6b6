package io.bifocal.registry.experiment;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The stages of an experiment, in order. Robustness and export may run side by side. */
public enum StageName {
    PREPARE,
    TRAIN,
    EVALUATE,
    ROBUSTNESS,
    EXPORT,
    REGISTER;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
