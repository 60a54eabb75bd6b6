package io.bifocal.registry.experiment;

import org.jspecify.annotations.Nullable;

/** What a split was scored under: as it is, in one of its scenes, or corrupted. */
public record Condition(
        String test, @Nullable Integer severity, @Nullable String scene) {
    public static final Condition CLEAN = new Condition("clean", null, null);

    public static Condition inScene(String scene) {
        return new Condition("scene", null, scene);
    }

    public static Condition corrupted(String corruption, int severity) {
        return new Condition(corruption, severity, null);
    }
}
