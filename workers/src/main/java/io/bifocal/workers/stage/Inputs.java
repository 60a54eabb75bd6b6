package io.bifocal.workers.stage;

import io.bifocal.data.Samples;
import io.bifocal.data.dataset.SampleRecord;
import io.bifocal.data.dataset.StoredSamples;
import io.bifocal.data.image.Calibration;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.dataset.ClassList;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.runtime.Weights;
import io.bifocal.workers.activity.Failures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.springframework.stereotype.Component;

/** Reads what a stage starts from out of the registry. */
@Component
class Inputs {
    private final Datasets datasets;
    private final ArtifactStore store;

    Inputs(Datasets datasets, ArtifactStore store) {
        this.datasets = datasets;
        this.store = store;
    }

    /** The samples of these splits, one split after another, with the class ids of the experiment's model. */
    List<SampleRecord> records(Experiment experiment, List<DataUse> splits) {
        ClassList classes = datasets.classes(experiment.trainingData());
        return splits.stream()
                .flatMap(data -> datasets.records(datasets.get(data.versionId()), data.split(), classes).stream())
                .toList();
    }

    Samples samples(List<SampleRecord> records) {
        return new StoredSamples(records, store::path);
    }

    List<String> classes(Experiment experiment) {
        return datasets.classes(experiment.trainingData()).names();
    }

    /** How the second sensor's files of each training dataset were read. The first is the model's own. */
    SequencedMap<String, Calibration> calibrations(Experiment experiment) {
        var calibrations = new LinkedHashMap<String, Calibration>();
        experiment.trainingData().stream()
                .map(data -> datasets.get(data.versionId()))
                .forEach(version -> calibrations.put(version.reference(), version.calibration()));
        return calibrations;
    }

    Weights weights(Experiment experiment) {
        return Weights.read(store.path(weightsFile(experiment).sha256()));
    }

    Artifact weightsFile(Experiment experiment) {
        Artifact file = experiment.artifact(Experiment.WEIGHTS).orElseThrow().artifact();
        if (!store.isSound(file)) {
            throw Failures.permanent("The trained weights, " + store.path(file.sha256())
                    + ", are missing or damaged. Run the experiment again.");
        }
        return file;
    }
}
