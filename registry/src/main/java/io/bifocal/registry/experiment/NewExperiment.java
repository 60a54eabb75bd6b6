package io.bifocal.registry.experiment;

import io.bifocal.registry.artifact.Artifact;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A submission that has been checked and resolved.
 *
 * @param specFile {@code spec} as YAML
 * @param pools the pool of each stage that needs one and is to run
 */
public record NewExperiment(
        String name,
        String model,
        String preset,
        String task,
        String headline,
        String source,
        Map<String, Object> spec,
        Artifact specFile,
        List<DataUse> data,
        @Nullable InitialWeights weights,
        List<String> notes,
        Map<StageName, String> pools,
        Set<StageName> skipped,
        String submittedBy) {}
