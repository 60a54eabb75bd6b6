package io.bifocal.registry.dataset;

import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.Sha256;
import java.util.List;

/**
 * One checked pair of a dataset version.
 *
 * @param imageSha256 the file by which the same picture is recognised elsewhere
 * @param look what a near duplicate is recognised by; empty if it is not known
 * @param record the sample as model-zoo reads it: one line that names all its content
 */
public record StoredSample(
        String split,
        String name,
        List<String> scenes,
        List<Artifact> files,
        String imageSha256,
        int objects,
        String record,
        String look) {
    /** The digest by which versions refer to it. */
    String sha256() {
        return Sha256.of(record);
    }
}
