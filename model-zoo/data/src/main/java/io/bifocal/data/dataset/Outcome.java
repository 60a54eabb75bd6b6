package io.bifocal.data.dataset;

import io.bifocal.data.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What reading an entry's files showed, small enough to keep for every sample.
 *
 * @param sample null exactly when there are problems; likewise {@code traits}
 */
public record Outcome(
        @Nullable SampleRecord sample, @Nullable Traits traits, List<Problem> problems) {
    public String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    public static Outcome fromJson(String json) {
        return JsonMapper.shared().readValue(json, Outcome.class);
    }
}
