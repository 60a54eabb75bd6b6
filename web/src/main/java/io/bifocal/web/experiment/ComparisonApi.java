package io.bifocal.web.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Tasks;
import io.bifocal.data.statistics.Interval;
import io.bifocal.data.statistics.Resamples;
import io.bifocal.registry.dataset.Datasets;
import io.bifocal.registry.dataset.StoredSample;
import io.bifocal.registry.experiment.Condition;
import io.bifocal.registry.experiment.DataUse;
import io.bifocal.registry.experiment.Evaluations;
import io.bifocal.registry.experiment.Experiment;
import io.bifocal.web.experiment.Comparison.Difference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Compares runs image by image, and only where the images and labels are the same. */
@RestController
class ComparisonApi {
    private static final int MAX_RUNS = 10;

    /**
     * What a score depends on besides the model. Names and versions are no part of it, so a dataset that has gained
     * training images still compares.
     *
     * @param classes of the split, in its order; {@code known} are those among them that the model has
     */
    private record Content(List<String> samples, List<String> classes, Set<String> known) {}

    private record Scored(Experiment run, DataUse data) {
        Map<String, Double> metrics() {
            return requireNonNull(run.metrics().get(data.label()));
        }

        double headline() {
            return requireNonNull(metrics().get(run.headline()));
        }
    }

    private final ExperimentApi experiments;
    private final Evaluations evaluations;
    private final Datasets datasets;

    ComparisonApi(ExperimentApi experiments, Evaluations evaluations, Datasets datasets) {
        this.experiments = experiments;
        this.evaluations = evaluations;
        this.datasets = datasets;
    }

    @GetMapping("/api/v1/comparison")
    Comparison compare(@RequestParam(name = "id", defaultValue = "") List<String> ids) {
        if (ids.size() < 2 || ids.size() > MAX_RUNS || Set.copyOf(ids).size() < ids.size()) {
            throw new BadInputException("Name 2 to %d different experiments to compare.".formatted(MAX_RUNS));
        }
        List<Experiment> runs = ids.stream().map(experiments::get).toList();
        List<Comparison.Split> splits = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (List<Scored> same : byContent(runs)) {
            if (same.size() == runs.size()) {
                splits.add(compare(same, notes));
            } else {
                notes.add("%s is left out: only %s had the same images, labels and classes."
                        .formatted(
                                same.getFirst().data.reference(),
                                same.stream().map(one -> one.run.id()).collect(joining(", "))));
            }
        }
        if (splits.isEmpty()) {
            throw new BadInputException(
                    "These runs were tested on different data, so they cannot be ranked: %s. They need a split with the same images, labels and classes."
                            .formatted(
                                    runs.stream().map(ComparisonApi::testedOn).collect(joining("; "))));
        }
        return new Comparison(runs.getFirst().headline(), runs.getFirst().id(), splits, notes);
    }

    private List<List<Scored>> byContent(List<Experiment> runs) {
        Map<Content, List<Scored>> groups = new LinkedHashMap<>();
        for (Experiment run : runs) {
            if (run.metrics().isEmpty()) {
                throw new BadInputException(
                        "Experiment %s has no scores to compare. Its status is %s.".formatted(run.id(), run.status()));
            }
            for (DataUse data : run.scoredData()) {
                if (run.metrics().containsKey(data.label())) {
                    List<Scored> group = groups.computeIfAbsent(content(run, data), _ -> new ArrayList<>());
                    if (group.isEmpty() || !group.getLast().run.id().equals(run.id())) {
                        group.add(new Scored(run, data));
                    }
                }
            }
        }
        return List.copyOf(groups.values());
    }

    private Content content(Experiment run, DataUse data) {
        List<String> classes = datasets.get(data.versionId()).classes();
        return new Content(
                datasets.samples(data.versionId(), data.split()).stream()
                        .map(StoredSample::record)
                        .toList(),
                classes,
                run.trainingData().stream()
                        .flatMap(trained -> datasets.get(trained.versionId()).classes().stream())
                        .filter(classes::contains)
                        .collect(toSet()));
    }

    private Comparison.Split compare(List<Scored> all, List<String> notes) {
        Scored baseline = all.getFirst();
        DataUse data = baseline.data;
        boolean fair = all.stream().allMatch(one -> one.data.overlap() == 0);
        boolean decides = fair && data.samples() >= Difference.MIN_IMAGES;
        if (!decides) {
            notes.add(data.label() + " decides nothing, because "
                    + (fair ? "it has fewer than " + Difference.MIN_IMAGES + " images." : "a run has trained on it."));
        }
        var resamples = new Resamples(data.samples());
        double[] ofBaseline = resample(baseline, resamples);
        List<Comparison.Run> runs = new ArrayList<>();
        for (Scored one : all) {
            double[] resampled = runs.isEmpty() ? ofBaseline : resample(one, resamples);
            int ahead = (int) all.stream()
                    .filter(other -> other.headline() > one.headline())
                    .count();
            var difference = Difference.of(
                    one.headline() - baseline.headline(), Interval.ofDifference(resampled, ofBaseline), decides);
            runs.add(new Comparison.Run(
                    one.run.id(),
                    one.run.name(),
                    one.data.overlap() > 0,
                    one.data.role() == DataUse.Role.VALIDATE,
                    one.headline(),
                    Interval.of(resampled),
                    fair ? ahead + 1 : null,
                    runs.isEmpty() ? null : difference,
                    one.metrics()));
        }
        return new Comparison.Split(data.label(), data.samples(), runs);
    }

    private double[] resample(Scored one, Resamples resamples) {
        return Tasks.named(one.run.task())
                .resample(evaluations.imageScores(one.run.id(), one.data, Condition.CLEAN), resamples);
    }

    private static String testedOn(Experiment run) {
        return run.id() + " on "
                + run.scoredData().stream().map(DataUse::reference).collect(joining(", "));
    }
}
