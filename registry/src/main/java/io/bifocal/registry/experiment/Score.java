package io.bifocal.registry.experiment;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Metrics on one split under one condition.
 *
 * @param test {@code clean}, {@code scene}, or a corruption such as {@code overexposure}
 * @param data the label of the split
 * @param onTrainingData whether the model trained on some images of that split
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Score(
        String test,
        @Nullable Integer severity,
        @Nullable String scene,
        String data,
        boolean onTrainingData,
        int images,
        Map<String, Double> metrics) {}
