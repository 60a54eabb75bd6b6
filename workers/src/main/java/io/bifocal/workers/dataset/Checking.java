package io.bifocal.workers.dataset;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.dataset.CheckedEntry;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.layout.Entry;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.artifact.Sha256;
import io.bifocal.registry.dataset.CheckedEntries;
import io.bifocal.registry.dataset.CheckedEntries.Checked;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.workers.activity.CodeVersion;
import io.bifocal.workers.activity.Pulse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Checks and stores a dataset's entries in restartable chunks. An entry whose files have not changed is not read. */
@Component
class Checking {
    private static final int SLICE = 1000;

    private final BatchJobs jobs;
    private final CheckedEntries memory;
    private final ArtifactStore store;

    Checking(BatchJobs jobs, CheckedEntries memory, ArtifactStore store) {
        this.jobs = jobs;
        this.memory = memory;
        this.store = store;
    }

    /** What became of each entry, in their order. */
    List<Checked> run(DatasetImport request, Source source, DatasetFolder folder, Pulse pulse) {
        List<String> keys = folder.entries().parallelStream()
                .map(entry -> key(request, source, folder, entry))
                .toList();
        Map<String, Checked> known = recall(request, keys);
        // With those that this import has done, so that a restart finds the list that it left.
        int[] due = IntStream.range(0, keys.size())
                .filter(position -> {
                    Checked earlier = known.get(keys.get(position));
                    return earlier == null || earlier.importId().equals(request.id());
                })
                .toArray();
        jobs.run(
                "import-dataset",
                request.id() + "/" + Sha256.ofLines(IntStream.of(due).mapToObj(keys::get)),
                due.length,
                pulse,
                turn -> {
                    Entry entry = folder.entries().get(due[turn]);
                    CheckedEntry read = source.reading(entry.files(), () -> folder.check(entry));
                    return new Checked(keys.get(due[turn]), request.id(), read.outcome(), keep(read));
                },
                chunk -> {
                    store.flush();
                    memory.add(chunk);
                    chunk.forEach(entry -> known.put(entry.key(), entry));
                });
        return keys.stream()
                .map(key -> requireNonNull(known.get(key), "An earlier attempt has just finished a chunk."))
                .toList();
    }

    private static String key(DatasetImport request, Source source, DatasetFolder folder, Entry entry) {
        return Sha256.ofLines(Stream.concat(
                Stream.of(CodeVersion.TEXT, request.name(), folder.recipe(entry)),
                entry.files().stream().map(source::stamp)));
    }

    private Map<String, Checked> recall(DatasetImport request, List<String> keys) {
        List<Checked> found = keys.stream().gather(Gatherers.windowFixed(SLICE)).toList().parallelStream()
                .flatMap(slice -> memory.recall(request.id(), slice).stream())
                .toList();
        var known = new HashMap<String, Checked>();
        Threads.map(
                        found.stream().gather(Gatherers.windowFixed(SLICE / 10)).toList(),
                        slice -> slice.stream()
                                .filter(entry -> entry.importId().equals(request.id())
                                        || entry.files().stream().allMatch(store::has))
                                .toList())
                .forEach(slice -> slice.forEach(entry -> known.put(entry.key(), entry)));
        return known;
    }

    private List<Artifact> keep(CheckedEntry read) {
        return new TreeMap<>(read.files())
                .entrySet().stream()
                        .map(file -> store.put(file.getKey(), file.getValue()))
                        .toList();
    }
}
