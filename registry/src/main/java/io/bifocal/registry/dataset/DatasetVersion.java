package io.bifocal.registry.dataset;

import io.bifocal.data.image.Calibration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A dataset as it was when added. It never changes.
 *
 * @param digest the SHA-256 that names its content
 * @param sensors {@code rgb}, {@code aux} or both
 * @param calibration what the dataset states of its second sensor
 * @param objects labelled boxes; 0 for saliency
 * @param splits samples in each split; likewise {@code scenes}
 * @param importId the import that made it, which holds its report
 */
public record DatasetVersion(
        long id,
        String name,
        int version,
        String digest,
        String task,
        List<String> classes,
        List<String> sensors,
        Calibration calibration,
        int samples,
        long objects,
        Map<String, Integer> splits,
        Map<String, Integer> scenes,
        String importId,
        Instant createdAt) {

    /** {@code name@N}. */
    public String reference() {
        return name + "@" + version;
    }
}
