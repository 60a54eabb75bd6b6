package io.bifocal.data.dataset;

import io.bifocal.data.Problem;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** @param files the very bytes that were checked of each file that the sample needs, by the digest that it calls it */
public record CheckedEntry(Outcome outcome, Map<String, byte[]> files) {
    public @Nullable SampleRecord sample() {
        return outcome.sample();
    }

    public List<Problem> problems() {
        return outcome.problems();
    }
}
