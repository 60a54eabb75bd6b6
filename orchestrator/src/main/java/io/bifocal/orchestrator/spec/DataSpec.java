package io.bifocal.orchestrator.spec;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.experiment.DataUse;
import java.util.List;
import java.util.function.Function;

/** The {@code data} section. A reference is {@code name}, {@code name/split} or {@code name@N/split}. */
public record DataSpec(List<String> train, List<String> validate, List<String> test, boolean allowOverlap) {
    static final DataSpec NONE = new DataSpec(List.of(), List.of(), List.of(), false);

    private static final int MAX_SPLITS = 64;

    public DataSpec {
        if (train.size() + validate.size() + test.size() > MAX_SPLITS) {
            throw new BadInputException("train, validate and test may name " + MAX_SPLITS + " splits in all.");
        }
    }

    /** The references that pin these uses. */
    static DataSpec of(List<DataUse> uses, boolean allowOverlap) {
        Function<DataUse.Role, List<String>> references = role -> uses.stream()
                .filter(use -> use.role() == role)
                .map(DataUse::reference)
                .toList();
        return new DataSpec(
                references.apply(DataUse.Role.TRAIN),
                references.apply(DataUse.Role.VALIDATE),
                references.apply(DataUse.Role.TEST),
                allowOverlap);
    }
}
