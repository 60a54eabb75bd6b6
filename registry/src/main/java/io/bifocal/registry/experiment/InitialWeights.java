package io.bifocal.registry.experiment;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a training started from, if not from random weights.
 *
 * @param source as the experiment file names it
 * @param parentId the experiment that made them, if they are one of ours, however they were named
 * @param sha256 of the file; null until the prepare stage has read it, and likewise {@code report}
 */
public record InitialWeights(
        String source,
        @Nullable String parentId,
        @Nullable String sha256,
        @Nullable Report report) {
    /**
     * @param loaded the model's parameters that came from the file
     * @param skipped the file's tensors that were not used
     * @param initialised the model's parameters that start from the seed
     */
    public record Report(List<String> loaded, List<String> skipped, List<String> initialised) {}
}
