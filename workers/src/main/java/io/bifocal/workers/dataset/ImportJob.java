package io.bifocal.workers.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.report.DatasetReport;
import io.bifocal.orchestrator.DataRoots;
import io.bifocal.orchestrator.workflow.ImportActivities;
import io.bifocal.registry.artifact.Buckets;
import io.bifocal.registry.artifact.S3Address;
import io.bifocal.registry.dataset.CheckedEntries;
import io.bifocal.registry.dataset.CheckedEntries.Checked;
import io.bifocal.registry.dataset.DatasetImport;
import io.bifocal.registry.dataset.DatasetImports;
import io.bifocal.registry.dataset.StoredSample;
import io.bifocal.registry.dataset.VersionDrafts;
import io.bifocal.workers.activity.Failures;
import io.bifocal.workers.activity.Pulse;
import io.bifocal.workers.activity.Pulses;
import io.temporal.client.ActivityCompletionException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Makes a dataset version of a folder or an S3 prefix: pairs its files, has them checked, and reports on them. */
@Component
class ImportJob implements ImportActivities {
    private static final int PROBLEMS_SHOWN = 3;

    private final Checking checking;
    private final CheckedEntries memory;
    private final DatasetImports imports;
    private final VersionDrafts drafts;
    private final DataRoots roots;
    private final Buckets buckets;
    private final Pulses pulses;

    ImportJob(
            Checking checking,
            CheckedEntries memory,
            DatasetImports imports,
            VersionDrafts drafts,
            DataRoots roots,
            Buckets buckets,
            Pulses pulses) {
        this.checking = checking;
        this.memory = memory;
        this.imports = imports;
        this.drafts = drafts;
        this.roots = roots;
        this.buckets = buckets;
        this.pulses = pulses;
    }

    @Override
    public void importDataset(String importId) {
        try (Pulse pulse = pulses.start()) {
            DatasetImport request = imports.find(importId)
                    .orElseThrow(() -> Failures.permanent("This worker's database has no import " + importId + "."));
            if (!request.status().finished()) {
                pulse.reportTo((done, total) -> imports.progress(importId, done, total));
                try (Source source = open(request, pulse)) {
                    run(request, source, pulse);
                }
            }
        } catch (ActivityCompletionException cancelled) {
            throw cancelled;
        } catch (IOException | RuntimeException failure) {
            throw Failures.classify(failure);
        }
    }

    private Source open(DatasetImport request, Pulse pulse) throws IOException {
        if (S3Address.isOne(request.source())) {
            S3Address address = roots.confine(S3Address.parse(request.source()));
            return BucketSource.open(buckets.open(address), address, pulse);
        }
        Path folder = Path.of(request.source());
        roots.confineLinks(folder);
        return new FolderSource(folder, request);
    }

    private void run(DatasetImport request, Source source, Pulse pulse) {
        DatasetFolder folder = pair(request, source);
        List<Checked> entries = checking.run(request, source, folder, pulse);
        pulse.note(entries.size(), entries.size());
        pulse.report();
        var reporting = CompletableFuture.supplyAsync(() ->
                DatasetReport.of(folder, entries.stream().map(Checked::outcome).toList()));
        List<StoredSample> samples =
                entries.stream().flatMap(entry -> entry.sample().stream()).toList();
        DatasetReport report = reporting.join();
        if (samples.isEmpty()) {
            throw new BadInputException(request.source() + " holds no usable pair."
                    + report.problems().stream()
                            .limit(PROBLEMS_SHOWN)
                            .map(problem -> " " + problem.file() + ": " + problem.message())
                            .collect(Collectors.joining()));
        }
        var kind =
                new VersionDrafts.Kind(folder.task().name(), folder.classes(), folder.sensors(), folder.calibration());
        drafts.publish(request, kind, samples, report);
        memory.keepOnly(request.name(), entries.stream().map(Checked::key).toList());
    }

    private static DatasetFolder pair(DatasetImport request, Source source) {
        try {
            String description = request.description();
            return description == null
                    ? DatasetFolder.open(source.folder())
                    : DatasetFolder.open(source.folder(), description);
        } catch (BadInputException e) {
            // A bucket's temporary folder would mean nothing to the user.
            String shown = request.source().replaceFirst("/$", "");
            throw new BadInputException(
                    String.valueOf(e.getMessage()).replace(source.folder().toString(), shown), e);
        }
    }
}
