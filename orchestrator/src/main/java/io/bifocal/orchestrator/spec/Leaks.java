package io.bifocal.orchestrator.spec;

import static java.util.stream.Collectors.joining;

import io.bifocal.data.BadInputException;
import io.bifocal.data.report.Overlap;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.model.ModelVersions;
import io.bifocal.registry.model.ModelVersions.UsedSplit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Finds the images that an experiment would be scored on although its model has met them. Training shapes the weights,
 * and validation chooses among them, so each role must be unseen by those before it.
 */
@Component
public class Leaks {
    private static final int NAMES_SHOWN = 5;

    /** @param notes name the near duplicates */
    public record Measured(List<DataUse> uses, List<String> notes) {}

    private final Datasets datasets;
    private final ModelVersions models;

    Leaks(Datasets datasets, ModelVersions models) {
        this.datasets = datasets;
        this.models = models;
    }

    /**
     * @param parentId the experiment whose weights this one starts from
     * @throws BadInputException naming the images, if there are any and they are not allowed
     */
    public Measured measure(List<DataUse> uses, @Nullable String parentId, boolean allowed) {
        var seen = new LinkedHashSet<UsedSplit>();
        uses.forEach(use -> seen.add(new UsedSplit(use.role(), use.versionId(), use.split())));
        if (parentId != null) {
            seen.addAll(models.ancestralData(parentId));
        }
        var measured = new ArrayList<DataUse>();
        var notes = new ArrayList<String>();
        for (DataUse use : uses) {
            var found = new Findings(use);
            seen.stream()
                    .filter(other -> other.role().compareTo(use.role()) < 0)
                    .forEach(found::compareWith);
            found.near.keySet().removeAll(found.exact);
            if (!found.exact.isEmpty() && !allowed) {
                throw found.refusal();
            }
            if (!found.near.isEmpty()) {
                notes.add(found.note());
            }
            measured.add(use.withOverlap(found.exact.size(), found.near.size()));
        }
        return new Measured(measured, notes);
    }

    private static String some(Collection<String> names) {
        return names.stream().limit(NAMES_SHOWN).collect(joining(", ", "", names.size() > NAMES_SHOWN ? ", …" : ""));
    }

    private final class Findings {
        final Set<String> exact = new TreeSet<>();
        final Map<String, String> near = new TreeMap<>();
        private final Set<String> culprits = new TreeSet<>();
        private final DataUse scored;

        Findings(DataUse scored) {
            this.scored = scored;
        }

        void compareWith(UsedSplit other) {
            String reference = new SplitReference(datasets.get(other.versionId()), other.split()).toString();
            var same = new ArrayList<>(
                    datasets.sharedImages(scored.versionId(), scored.split(), other.versionId(), other.split()));
            for (Overlap.Match match : Overlap.between(
                    datasets.pictures(other.versionId(), other.split()),
                    datasets.pictures(scored.versionId(), scored.split()))) {
                if (match.exact()) {
                    same.add(match.name());
                } else {
                    near.putIfAbsent(
                            match.name(), "%s is like %s/%s".formatted(match.name(), reference, match.other()));
                }
            }
            if (!same.isEmpty()) {
                exact.addAll(same);
                culprits.add(reference);
            }
        }

        BadInputException refusal() {
            return new BadInputException(
                    ("data.%s: %d of the images in %s (%s) are also in %s, from which the model learns. Score other images, or set"
                                    + " data.allowOverlap: true to get scores labelled \"on training data\".")
                            .formatted(
                                    scored.role(),
                                    exact.size(),
                                    scored.reference(),
                                    some(exact),
                                    String.join(" and ", culprits)));
        }

        String note() {
            return "%s has near duplicates of images that the model learns from (%d of %d), so its scores may flatter the model: %s."
                    .formatted(scored.label(), near.size(), scored.samples(), some(near.values()));
        }
    }
}
