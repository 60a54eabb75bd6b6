package io.bifocal.stack;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * How to run one long-lived program.
 *
 * @param environment the whole environment, which is where secrets go: a command line is public
 * @param stopSignal the signal that asks it to stop cleanly
 */
public record Server(
        String name,
        List<String> command,
        Path directory,
        Map<String, String> environment,
        BooleanSupplier ready,
        String stopSignal) {

    public static final Map<String, String> NO_TELEMETRY = Map.of(
            "DO_NOT_TRACK", "true",
            "OPT_OUT_TRACKING", "true",
            "ORT_DISABLE_TELEMETRY", "1",
            "MLFLOW_DISABLE_TELEMETRY", "true",
            "TEMPORAL_VERSION_CHECK_DISABLED", "true",
            "AWS_EC2_METADATA_DISABLED", "true");

    /** An environment that leaves out the user's own, where a PGPORT or PYTHONPATH would mislead our servers. */
    public static Map<String, String> isolated(Map<String, String> settings) {
        var environment = new HashMap<>(NO_TELEMETRY);
        environment.put("PATH", System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
        environment.put("LANG", "C.UTF-8");
        environment.putAll(settings);
        return environment;
    }

    @Override
    public String toString() {
        return name;
    }
}
