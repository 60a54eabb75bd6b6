package io.bifocal.data.report;

import io.bifocal.data.Problem;
import io.bifocal.data.Problem.Kind;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.dataset.Outcome;
import io.bifocal.data.dataset.SampleRecord;
import io.bifocal.data.dataset.Traits;
import io.bifocal.data.detection.Box;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.image.Calibration.Near;
import io.bifocal.data.layout.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A report in the making. It keeps under a kilobyte of each sample. */
final class Survey {
    /** Training comes first, so that a duplicate is reported where it inflates a score. */
    private static final Comparator<String> SPLIT_ORDER = Comparator.<String>comparingInt(
                    split -> split.startsWith("train") ? 0 : split.startsWith("val") ? 1 : 2)
            .thenComparing(Comparator.naturalOrder());

    private final DatasetFolder folder;
    private final Map<List<String>, Entry> entries = new HashMap<>();
    private final List<Problem> problems;
    private final Map<String, Counts.Tally> tallies = new TreeMap<>(SPLIT_ORDER);
    private final Map<String, List<Overlap.Item>> pictures = new TreeMap<>(SPLIT_ORDER);
    private final Map<String, Depth> splitDepths = new HashMap<>();
    private final Map<String, Change> changes = new TreeMap<>();
    private final SensorColours colours = new SensorColours();
    private BoxSizes boxSizes = BoxSizes.NONE;
    private @Nullable Depth depth;

    private record Change(long count, String first) {}

    Survey(DatasetFolder folder) {
        this.folder = folder;
        this.problems = new ArrayList<>(folder.problems());
        folder.entries().forEach(entry -> entries.put(List.of(entry.split(), entry.name()), entry));
    }

    void add(Outcome outcome) {
        problems.addAll(outcome.problems());
        SampleRecord sample = outcome.sample();
        Traits traits = outcome.traits();
        if (sample == null || traits == null) {
            return;
        }
        tallies.computeIfAbsent(sample.split(), _ -> new Counts.Tally(folder.classes()))
                .add(sample);
        for (Box box : sample.boxes()) {
            if (box.counts()) {
                boxSizes =
                        boxSizes.with((box.x2() - box.x1()) * (box.y2() - box.y1()) * sample.width() * sample.height());
            }
        }
        String file = fileOf(sample);
        pictures.computeIfAbsent(sample.split(), _ -> new ArrayList<>())
                .add(new Overlap.Item(file, sample.picture(), traits.look()));
        traits.changes()
                .forEach((what, count) -> changes.merge(
                        what, new Change(count, file), (old, _) -> new Change(old.count + count, old.first)));
        addSensors(file, sample.split(), traits);
    }

    DatasetReport report() {
        problems.addAll(colours.problems());
        findDuplicates();
        problems.sort(Comparator.comparing(problem -> !problem.kind().leavesOut()));
        Map<String, Counts> counts = new LinkedHashMap<>();
        Map<String, Integer> splits = new LinkedHashMap<>();
        tallies.forEach((split, tally) -> counts.put(split, tally.counts()));
        counts.forEach((split, count) -> splits.put(split, count.samples()));
        return new DatasetReport(
                folder.task().name(),
                folder.layout(),
                folder.sensors(),
                folder.classes(),
                counts.values().stream().mapToInt(Counts::samples).sum(),
                counts.values().stream().mapToLong(Counts::objects).sum(),
                splits,
                counts,
                boxSizes,
                depth,
                notes(),
                problems);
    }

    private void addSensors(String file, String split, Traits traits) {
        if (traits.alike()) {
            problems.add(new Problem(
                    file,
                    "The second sensor's image looks like a copy of this one. Check that it is that sensor's.",
                    Kind.ALIKE_SENSORS));
        }
        if (traits.rgbColour() != null && traits.auxColour() != null) {
            colours.add(file, traits.rgbColour(), traits.auxColour());
        }
        Integer contrast = traits.nearContrast();
        if (contrast != null) {
            depth = (depth == null ? Depth.UNKNOWN : depth).withVote(contrast);
            splitDepths.put(
                    split, splitDepths.getOrDefault(split, Depth.UNKNOWN).withVote(contrast));
        }
    }

    private void findDuplicates() {
        var earlier = new Overlap();
        Map<String, String> splitOfFile = new HashMap<>();
        int remaining = pictures.size();
        for (var split : pictures.entrySet()) {
            for (Overlap.Item item : split.getValue()) {
                earlier.find(item)
                        .ifPresent(match -> problems.add(new Problem(
                                match.name(),
                                "This picture in the split %s is %s %s in the split %s."
                                        .formatted(
                                                split.getKey(),
                                                match.exact() ? "the same as" : "nearly the same as",
                                                match.other(),
                                                splitOfFile.get(match.other())),
                                match.exact() ? Kind.DUPLICATE : Kind.NEAR_DUPLICATE)));
            }
            if (--remaining > 0) {
                split.getValue().forEach(earlier::add);
                split.getValue().forEach(item -> splitOfFile.putIfAbsent(item.name(), split.getKey()));
            }
        }
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>(folder.notes());
        changes.forEach((what, change) ->
                notes.add(String.format(Locale.ROOT, "%s: %,d, the first in %s.", what, change.count, change.first)));
        List<Counts> counts =
                tallies.values().stream().map(Counts.Tally::counts).toList();
        List<String> unused = folder.classes().stream()
                .filter(name ->
                        counts.stream().allMatch(split -> split.classes().getOrDefault(name, 0L) == 0))
                .toList();
        if (!unused.isEmpty() && !counts.isEmpty()) {
            notes.add("No object is of these classes: %s.".formatted(UserFiles.examples(unused)));
        }
        if (Depth.conflict(splitDepths).isPresent()) {
            notes.add("Depth seems to have opposite polarity in different splits. Add them as separate datasets, and"
                    + " write `near: dark` in the dataset.yaml of those where near is dark.");
        } else if (depth != null
                && depth.near() == Near.DARK
                && folder.calibration().near() != null) {
            notes.add("The depth images seem to contradict `near` in dataset.yaml. It says how the files show what is"
                    + " near.");
        }
        return notes;
    }

    private String fileOf(SampleRecord sample) {
        Entry entry = entries.get(List.of(sample.split(), sample.name()));
        return entry == null
                ? sample.split() + "/" + sample.name()
                : folder.root().relativize(entry.files().getFirst()).toString();
    }
}
