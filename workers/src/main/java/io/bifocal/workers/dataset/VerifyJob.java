package io.bifocal.workers.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.dataset.CheckedEntries;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.registry.dataset.StoredSample;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.workers.activity.Pulse;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Makes sure, before a device is spent on them, that the files of an experiment's data are still as they were added.
 */
@Component
public class VerifyJob {
    private record Item(DataUse data, StoredSample sample) {}

    private final BatchJobs jobs;
    private final Datasets datasets;
    private final ArtifactStore store;
    private final CheckedEntries checked;

    VerifyJob(BatchJobs jobs, Datasets datasets, ArtifactStore store, CheckedEntries checked) {
        this.jobs = jobs;
        this.datasets = datasets;
        this.store = store;
        this.checked = checked;
    }

    public void run(Experiment experiment, Pulse pulse) {
        List<Item> items = experiment.data().stream()
                .flatMap(data -> datasets.samples(data.versionId(), data.split()).stream()
                        .map(sample -> new Item(data, sample)))
                .toList();
        jobs.run("verify-data", experiment.id(), items.size(), pulse, position -> verify(items.get(position)), _ -> {});
    }

    private Item verify(Item item) {
        for (Artifact file : item.sample().files()) {
            if (!store.isSound(file)) {
                // So that the next import reads every file, and thereby mends this one.
                checked.keepOnly(item.data().dataset(), List.of());
                throw new BadInputException(
                        ("The stored copy of %s in %s is missing or damaged (%s). Add the dataset's folder again to"
                                        + " restore it.")
                                .formatted(item.sample().name(), item.data().reference(), "sha256:" + file.sha256()));
            }
        }
        return item;
    }
}
