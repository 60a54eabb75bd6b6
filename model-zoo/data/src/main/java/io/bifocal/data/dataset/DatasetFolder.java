package io.bifocal.data.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.Samples;
import io.bifocal.data.Task;
import io.bifocal.data.Tasks;
import io.bifocal.data.image.Calibration;
import io.bifocal.data.layout.Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A dataset as a user laid it out. Opening it only lists and pairs files; {@link #check} reads them.
 *
 * @param sensors {@code rgb}, {@code aux} or both
 * @param classes names in order of id; empty for saliency
 * @param entries in order of split and name
 * @param problems files that belong to no entry
 */
public record DatasetFolder(
        Path root, Task task, List<String> sensors, List<String> classes, List<Entry> entries, List<Problem> problems) {
    /** Throws {@link BadInputException} if the folder as a whole is no dataset, or can be read in two ways. */
    public static DatasetFolder open(Path root) {
        if (!Files.isDirectory(root)) {
            throw new BadInputException("%s is not a folder.".formatted(root));
        }
        List<Problem> problems = new ArrayList<>();
        List<SplitFolder> splits = SplitFolder.find(root, problems);
        Role label = labelRole(root, splits);
        List<Role> sensors = sensorRoles(root, splits, problems);
        var pairing = new Pairing(
                root, Stream.concat(sensors.stream(), Stream.of(label)).toList(), problems);
        List<Entry> entries = splits.stream()
                .flatMap(split -> pairing.entries(split).stream())
                .toList();
        return new DatasetFolder(
                root,
                label == Role.MASK ? Tasks.SALIENCY : Tasks.DETECTION,
                sensors.stream()
                        .map(role -> role.name().toLowerCase(Locale.ROOT))
                        .toList(),
                label == Role.MASK ? List.of() : classes(root, splits),
                entries,
                List.copyOf(problems));
    }

    /** Decodes, validates and hashes an entry's files. Any thread may call this. */
    public CheckedEntry check(Entry entry) {
        return new EntryCheck(root, entry).run(classes.isEmpty() ? null : new YoloLabels(classes));
    }

    /** The usable samples of a split, read in place. {@link DatasetReport} names the others. */
    public Samples samples(String split) {
        Map<String, Path> files = new java.util.concurrent.ConcurrentHashMap<>();
        List<SampleRecord> usable = entries.parallelStream()
                .filter(entry -> entry.split().equals(split))
                .flatMap(entry -> Stream.ofNullable(check(entry).sample()).peek(sample -> {
                    List<String> digests = Stream.of(sample.rgb(), sample.aux(), sample.mask())
                            .filter(Objects::nonNull)
                            .toList();
                    for (int i = 0; i < digests.size(); i++) {
                        files.put(digests.get(i), entry.files().get(i));
                    }
                }))
                .toList();
        if (usable.isEmpty()) {
            throw new BadInputException("%s has no usable sample in the split '%s'. Its splits are %s."
                    .formatted(
                            root,
                            split,
                            entries.stream().map(Entry::split).distinct().toList()));
        }
        return new StoredSamples(usable, digest -> Objects.requireNonNull(files.get(digest)));
    }

    public String layout() {
        return "folders";
    }

    public List<String> notes() {
        return List.of();
    }

    public Calibration calibration() {
        return Calibration.NONE;
    }

    /** All that {@link #check} depends on, apart from the bytes of the entry's files. */
    public String recipe(Entry entry) {
        return List.of(
                        entry.name(),
                        entry.split(),
                        entry.scenes(),
                        classes,
                        entry.files().stream().map(root::relativize).toList())
                .toString();
    }

    private static boolean has(List<SplitFolder> splits, Role role) {
        return splits.stream().anyMatch(split -> split.roles().containsKey(role));
    }

    /** A sensor that one split has, all must have. */
    private static List<Role> sensorRoles(Path root, List<SplitFolder> splits, List<Problem> problems) {
        List<Role> sensors =
                Stream.of(Role.RGB, Role.AUX).filter(role -> has(splits, role)).toList();
        if (sensors.isEmpty()) {
            throw new BadInputException("%s has no folder of images. %s".formatted(root, SplitFolder.expected()));
        }
        if (sensors.size() == 1) {
            Role missing = sensors.contains(Role.RGB) ? Role.AUX : Role.RGB;
            String message =
                    "It is not read, so the dataset has one sensor. If it holds each sample's %s, name it one of: %s."
                            .formatted(missing.noun(), missing.folders());
            splits.stream()
                    .flatMap(split -> split.unknownFolders().stream())
                    .forEach(folder -> problems.add(Problem.at(root, folder, Problem.Kind.NOT_READ, message)));
        }
        return sensors;
    }

    private static Role labelRole(Path root, List<SplitFolder> splits) {
        boolean masks = has(splits, Role.MASK);
        boolean boxes = has(splits, Role.BOXES);
        if (masks && boxes) {
            throw new BadInputException(
                    "%s has both masks and label files, so its task is unclear. Move one kind out.".formatted(root));
        }
        if (!masks && !boxes) {
            throw new BadInputException(
                    "%s has neither masks nor label files. %s".formatted(root, SplitFolder.expected()));
        }
        return masks ? Role.MASK : Role.BOXES;
    }

    /** Labelling tools write the list of classes beside the label files, and people put it higher up. */
    private static List<String> classes(Path root, List<SplitFolder> splits) {
        List<Path> folders = new ArrayList<>(List.of(root));
        for (SplitFolder split : splits) {
            folders.add(split.path());
            folders.add(split.roles().getOrDefault(Role.BOXES, root));
        }
        return ClassNames.find(root, folders);
    }
}
