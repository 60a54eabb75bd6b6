package io.bifocal.registry.experiment;

import io.bifocal.data.Assessment;
import io.bifocal.data.ImageScore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What scoring one split under one condition found.
 *
 * @param scores in the order of the split's samples; of a scene, only its own
 */
public record Findings(
        DataUse data,
        Condition condition,
        List<ImageScore> scores,
        Assessment assessment,
        Score.@Nullable Paper paper) {}
