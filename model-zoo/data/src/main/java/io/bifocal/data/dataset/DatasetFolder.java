package io.bifocal.data.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.Samples;
import io.bifocal.data.Task;
import io.bifocal.data.Tasks;
import io.bifocal.data.image.Calibration;
import io.bifocal.data.label.LabelRules;
import io.bifocal.data.layout.Entry;
import io.bifocal.data.layout.Layout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dataset as a user laid it out. Opening it lists and pairs its files; {@link #check} reads them. */
public final class DatasetFolder {
    /** To be raised whenever a check of the same files may give another outcome, since outcomes are kept. */
    private static final String CHECK_VERSION = "check/1";

    private final Path root;
    private final Layout layout;
    private final String reading;

    private DatasetFolder(Path root, @Nullable String yaml) {
        this.root = root;
        this.layout = Layout.of(root, yaml);
        this.reading = layout.reading().toString();
    }

    /** Throws {@link BadInputException} if the folder as a whole is no dataset, or can be read in two ways. */
    public static DatasetFolder open(Path root) {
        return new DatasetFolder(root, null);
    }

    /** With the text of a dataset.yaml that is kept elsewhere, as it must be for a folder that is read-only. */
    public static DatasetFolder open(Path root, String yaml) {
        return new DatasetFolder(root, yaml);
    }

    public Path root() {
        return root;
    }

    /** The published dataset that the folder was recognised as, or {@code folders}. */
    public String layout() {
        return layout.title();
    }

    public Task task() {
        return layout.reading().labels() == null ? Tasks.SALIENCY : Tasks.DETECTION;
    }

    /** {@code rgb}, {@code aux} or both. */
    public List<String> sensors() {
        return layout.sensors();
    }

    /** In order of id; empty for saliency. */
    public List<String> classes() {
        LabelRules labels = layout.reading().labels();
        return labels == null ? List.of() : labels.classes().names();
    }

    public Calibration calibration() {
        return layout.reading().calibration();
    }

    /** In order of split and name. */
    public List<Entry> entries() {
        return layout.entries();
    }

    /** Those that show without reading an entry's files. */
    public List<Problem> problems() {
        return layout.problems();
    }

    public List<String> notes() {
        return layout.notes();
    }

    /** All that {@link #check} depends on, apart from the bytes of the entry's files. */
    public String recipe(Entry entry) {
        return String.join(
                "\n",
                CHECK_VERSION,
                reading,
                entry.name(),
                entry.split(),
                entry.scenes().toString(),
                Stream.of(entry.rgb(), entry.aux(), entry.label())
                        .map(file -> file == null ? "" : root.relativize(file).toString())
                        .toList()
                        .toString(),
                String.valueOf(entry.annotation()));
    }

    /** Decodes, validates and hashes an entry's files. Any thread may call this. */
    public CheckedEntry check(Entry entry) {
        return new EntryCheck(root, layout.reading(), entry).run();
    }

    /** The usable samples of a split, read in place. The dataset's report names the others. */
    public Samples samples(String split) {
        Samples samples = samples(
                entries().stream().filter(entry -> entry.split().equals(split)).toList());
        if (samples.size() == 0) {
            throw new BadInputException("%s has no usable sample in the split '%s'. Its splits are %s."
                    .formatted(
                            root,
                            split,
                            entries().stream().map(Entry::split).distinct().toList()));
        }
        return samples;
    }

    /** Those of these entries that are usable, read in place. */
    public Samples samples(List<Entry> entries) {
        Map<String, Path> files = new ConcurrentHashMap<>();
        List<SampleRecord> usable = entries.parallelStream()
                .flatMap(entry -> Stream.ofNullable(checkInPlace(entry, files)))
                .toList();
        return new StoredSamples(usable, digest -> Objects.requireNonNull(files.get(digest)));
    }

    private @Nullable SampleRecord checkInPlace(Entry entry, Map<String, Path> files) {
        SampleRecord sample = check(entry).sample();
        if (sample != null) {
            List<String> digests = Stream.of(sample.rgb(), sample.aux(), sample.mask())
                    .filter(Objects::nonNull)
                    .toList();
            for (int i = 0; i < digests.size(); i++) {
                files.put(digests.get(i), entry.files().get(i));
            }
        }
        return sample;
    }
}
