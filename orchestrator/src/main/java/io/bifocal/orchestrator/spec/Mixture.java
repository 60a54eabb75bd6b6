package io.bifocal.orchestrator.spec;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.BadInputException;
import io.bifocal.data.image.Calibration;
import io.bifocal.data.report.Depth;
import io.bifocal.registry.dataset.ClassList;
import io.bifocal.registry.dataset.DatasetVersion;
import io.bifocal.registry.dataset.Datasets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What follows from using several dataset versions in one experiment. */
record Mixture(List<DatasetVersion> training, List<DatasetVersion> scored) {
    ClassList classes() {
        return ClassList.of(training);
    }

    /**
     * What a reader of the results should know.
     *
     * @throws BadInputException if a scored dataset has no class in common with the model
     */
    List<String> classNotes() {
        ClassList model = classes();
        var notes = new ArrayList<String>();
        for (DatasetVersion version : training) {
            List<String> unlabelled = new ClassList(version.classes()).lacking(model.names());
            if (!unlabelled.isEmpty()) {
                notes.add(
                        "%s does not label %s, so any in its images are trained on as background. If a class only has another name there, rename it in dataset.yaml."
                                .formatted(version.reference(), String.join(", ", unlabelled)));
            }
        }
        for (DatasetVersion version : scored) {
            List<String> unknown = model.lacking(version.classes());
            if (unknown.isEmpty()) {
                continue;
            }
            if (unknown.size() == version.classes().size()) {
                throw new BadInputException(
                        "data: %s has the classes %s, and the model learns none of them, but %s. If they only have other names, rename them in dataset.yaml."
                                .formatted(
                                        version.reference(),
                                        String.join(", ", unknown),
                                        String.join(", ", model.names())));
            }
            notes.add("Scores on %s leave out %s, which the model does not learn."
                    .formatted(version.reference(), String.join(", ", unknown)));
        }
        return notes;
    }

    /**
     * For a model that reads the second sensor.
     *
     * @throws BadInputException if it would meet depth of both polarities
     */
    List<String> sensorNotes(Datasets datasets) {
        var depths = new HashMap<String, Depth>();
        for (DatasetVersion version :
                Stream.concat(training.stream(), scored.stream()).toList()) {
            // What is stated outranks an estimate, and is read with near as bright.
            Optional<Depth> depth = version.calibration().near() != null
                    ? Optional.of(new Depth(Calibration.Near.BRIGHT, 0, 0))
                    : datasets.depth(version);
            depth.ifPresent(known -> depths.put(version.reference(), known));
        }
        Depth.conflict(depths).ifPresent(conflict -> {
            throw new BadInputException("data: " + conflict + " If the estimate is wrong, write `near: bright` there.");
        });
        var notes = new ArrayList<String>();
        List<String> unclear = depths.keySet().stream()
                .filter(name -> requireNonNull(depths.get(name)).near() == null)
                .sorted()
                .toList();
        if (depths.size() > 1 && !unclear.isEmpty()) {
            notes.add(
                    "The depth polarity of %s is neither stated nor clear, and may differ from that of the other data. State `near` in its dataset.yaml."
                            .formatted(String.join(" and ", unclear)));
        }
        if (training.stream().map(DatasetVersion::calibration).distinct().count() > 1) {
            notes.add(
                    "The training datasets state different polarities, ranges or homographies, and each is read with its own. The model's is that of %s."
                            .formatted(training.getFirst().reference()));
        }
        return notes;
    }
}
