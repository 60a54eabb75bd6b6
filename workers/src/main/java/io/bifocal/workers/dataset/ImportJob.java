package io.bifocal.workers.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.dataset.CheckedEntry;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.dataset.SampleRecord;
import io.bifocal.orchestrator.DataRoots;
import io.bifocal.orchestrator.workflow.ImportActivities;
import io.bifocal.registry.artifact.Artifact;
import io.bifocal.registry.artifact.ArtifactStore;
import io.bifocal.registry.artifact.Sha256;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import io.bifocal.registry.dataset.StoredSample;
import io.bifocal.registry.dataset.VersionDrafts;
import io.bifocal.workers.activity.Failures;
import io.bifocal.workers.activity.Pulse;
import io.bifocal.workers.activity.Pulses;
import io.temporal.client.ActivityCompletionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Makes a dataset version of a folder: pairs its files, then checks, hashes and stores them in restartable chunks. */
@Component
class ImportJob implements ImportActivities {
    private static final int PROBLEMS_SHOWN = 3;

    private final BatchJobs jobs;
    private final DatasetImports imports;
    private final VersionDrafts drafts;
    private final ArtifactStore store;
    private final DataRoots roots;
    private final Pulses pulses;

    ImportJob(
            BatchJobs jobs,
            DatasetImports imports,
            VersionDrafts drafts,
            ArtifactStore store,
            DataRoots roots,
            Pulses pulses) {
        this.jobs = jobs;
        this.imports = imports;
        this.drafts = drafts;
        this.store = store;
        this.roots = roots;
        this.pulses = pulses;
    }

    @Override
    public void importDataset(String importId) {
        try (Pulse pulse = pulses.start()) {
            DatasetImport request = imports.find(importId)
                    .orElseThrow(() -> Failures.permanent("This worker's database has no import " + importId + "."));
            if (!request.status().finished()) {
                pulse.reportTo((done, total) -> imports.progress(importId, done, total));
                run(request, pulse);
            }
        } catch (ActivityCompletionException cancelled) {
            throw cancelled;
        } catch (IOException | RuntimeException failure) {
            throw Failures.classify(failure);
        }
    }

    private void run(DatasetImport request, Pulse pulse) throws IOException {
        Path source = Path.of(request.source());
        roots.confineLinks(source);
        DatasetFolder folder = DatasetFolder.open(source);
        int count = folder.entries().size();
        jobs.run(
                "import-dataset",
                request.id() + "/" + fingerprint(folder),
                count,
                pulse,
                position -> checkAndStore(folder, position),
                chunk -> drafts.add(request.id(), chunk));
        pulse.report();

        List<VersionDrafts.Outcome> outcomes = drafts.outcomes(request.id(), count);
        List<StoredSample> samples = outcomes.stream()
                .flatMap(outcome -> Stream.ofNullable(outcome.sample()))
                .toList();
        List<DatasetImport.Problem> problems = Stream.concat(
                        convert(folder.problems()).stream(),
                        outcomes.stream().flatMap(outcome -> outcome.problems().stream()))
                .toList();
        if (samples.isEmpty()) {
            throw new BadInputException(source + " holds no usable pair."
                    + problems.stream()
                            .limit(PROBLEMS_SHOWN)
                            .map(problem -> " " + problem.file() + ": " + problem.message())
                            .collect(Collectors.joining()));
        }
        drafts.publish(
                request,
                new VersionDrafts.Kind(folder.task().name(), folder.classes(), folder.sensors()),
                samples,
                problems);
    }

    private VersionDrafts.Outcome checkAndStore(DatasetFolder folder, int position) throws IOException {
        CheckedEntry checked = folder.check(folder.entries().get(position));
        SampleRecord sample = checked.sample();
        if (sample == null) {
            return new VersionDrafts.Outcome(position, null, convert(checked.problems()));
        }
        var files = new ArrayList<Artifact>();
        for (byte[] file : new TreeMap<>(checked.files()).values()) {
            files.add(store.write(out -> Files.write(out, file)));
        }
        return new VersionDrafts.Outcome(
                position,
                new StoredSample(
                        sample.split(),
                        sample.name(),
                        sample.scenes(),
                        files,
                        sample.picture(),
                        sample.objects(),
                        sample.toJson()),
                List.of());
    }

    /** A job goes on from its last chunk only if the folder is as it was; otherwise it starts again. */
    private static String fingerprint(DatasetFolder folder) {
        Stream<String> files = folder.entries().stream()
                .flatMap(entry -> entry.files().stream())
                .map(Path::toFile)
                .map(file -> file + " " + file.length() + " " + file.lastModified());
        return Sha256.ofLines(Stream.concat(folder.classes().stream(), files));
    }

    private static List<DatasetImport.Problem> convert(List<Problem> problems) {
        return problems.stream()
                .map(problem -> new DatasetImport.Problem(problem.file(), problem.message()))
                .toList();
    }
}
