package io.bifocal.registry.experiment;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.bifocal.data.statistics.Interval;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Metrics on one split under one condition.
 *
 * @param test {@code clean}, {@code scene}, or a corruption such as {@code overexposure}
 * @param data the label of the split
 * @param onTrainingData whether the model trained on some images of that split
 * @param onValidationData whether that split chose the epoch
 * @param nearDuplicates how many images of that split closely resemble one that the model learned from
 * @param interval of the headline metric
 * @param retained the headline metric over that of the whole, clean split; null if that is 0, or is this score
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Score(
        String test,
        @Nullable Integer severity,
        @Nullable String scene,
        String data,
        boolean onTrainingData,
        boolean onValidationData,
        int nearDuplicates,
        int images,
        Map<String, Double> metrics,
        @Nullable Interval interval,
        @Nullable Double retained,
        @Nullable Paper paper) {

    /** What the model's paper reports on the same split. */
    public record Paper(String source, Map<String, Double> metrics) {}
}
