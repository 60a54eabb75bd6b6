package io.bifocal.registry.experiment;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * A split of a dataset version, as one experiment uses it.
 *
 * @param label its key in the experiment's metrics, such as {@code msrs/val}
 * @param overlap how many of its images the model has learned from, here or in the runs whose weights it starts from; 0
 *     for the training data itself
 * @param nearDuplicates how many more of its images closely resemble one of those
 */
public record DataUse(
        int position,
        Role role,
        String label,
        long versionId,
        String dataset,
        int version,
        String digest,
        String split,
        int samples,
        int overlap,
        int nearDuplicates) {

    /** In the order in which a model meets them. */
    public enum Role {
        TRAIN,
        VALIDATE,
        TEST;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public DataUse withOverlap(int exact, int near) {
        return new DataUse(position, role, label, versionId, dataset, version, digest, split, samples, exact, near);
    }

    /** {@code name@N/split}. */
    public String reference() {
        return dataset + "@" + version + "/" + split;
    }
}
