package io.bifocal.registry.dataset;

import io.bifocal.registry.artifact.NamedArtifact;
import java.util.List;
import java.util.Map;

/**
 * One checked pair of a dataset version.
 *
 * @param files by role
 * @param imageSha256 the file by which the same picture is recognised elsewhere
 */
public record StoredSample(
        String split,
        String name,
        List<String> scenes,
        Map<String, NamedArtifact> files,
        String imageSha256,
        int objects) {}
