package io.bifocal.data;

import java.util.Map;

/** Guards scoring against outputs that would otherwise pass for a poor prediction. */
public final class Outputs {
    private Outputs() {}

    /** The named output, all of whose values are finite. */
    public static float[] require(Map<String, float[]> outputs, String name) {
        float[] values = outputs.get(name);
        if (values == null) {
            throw new BadInputException("The model has no output '%s', only %s.".formatted(name, outputs.keySet()));
        }
        for (float value : values) {
            if (!Float.isFinite(value)) {
                throw new BadInputException(
                        "The model's output '%s' holds %s. Its weights have diverged: train with a lower learning rate."
                                .formatted(name, value));
            }
        }
        return values;
    }
}
