package io.bifocal.web.dataset;

import io.bifocal.registry.dataset.DatasetVersion;
import java.util.LinkedHashMap;
import java.util.List;

/** The version that each dataset's bare name stands for. */
public final class CurrentVersions {
    private CurrentVersions() {}

    /** @param versions as the registry lists them, the one added last first */
    public static List<DatasetVersion> of(List<DatasetVersion> versions) {
        var byName = new LinkedHashMap<String, DatasetVersion>();
        versions.forEach(version -> byName.putIfAbsent(version.name(), version));
        return List.copyOf(byName.values());
    }
}
