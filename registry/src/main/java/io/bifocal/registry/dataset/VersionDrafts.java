package io.bifocal.registry.dataset;

import io.bifocal.data.image.Calibration;
import io.bifocal.registry.Database;
import io.bifocal.registry.artifact.Sha256;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Stores samples as they are checked, and then makes a dataset version of them at one stroke. */
@Component
public class VersionDrafts {

    /** What all the samples of a version have in common. */
    public record Kind(String task, List<String> classes, List<String> sensors, Calibration calibration) {}

    private record Id(long id) {}

    private final Database database;
    private final DatasetImports imports;

    VersionDrafts(Database database, DatasetImports imports) {
        this.database = database;
        this.imports = imports;
    }

    public void add(List<StoredSample> samples) {
        database.update("""
                insert into sample
                select encode(sha256(convert_to(record, 'UTF8')), 'hex'),
                    name, scenes, files, image_sha256, objects, record, look
                from jsonb_populate_recordset(null::sample, ?::jsonb)
                on conflict (sha256) do update set look = excluded.look where sample.look <> excluded.look""", Database.json(samples));
    }

    /**
     * Ends the import with a version of these samples: a new one, unless the dataset has one with the same content.
     *
     * @param samples all of which have been {@linkplain #add added}
     * @param report anything that Jackson can write
     */
    public void publish(DatasetImport request, Kind kind, List<StoredSample> samples, Object report) {
        String digest = Sha256.ofLines(Stream.concat(
                Stream.of("bifocal-dataset/1", kind.task(), Database.json(kind.classes())),
                samples.stream().map(StoredSample::record)));
        database.atomically(() -> {
            database.lock("dataset " + request.name());
            if (imports.find(request.id()).orElseThrow().status().finished()) {
                return;
            }
            Optional<Id> known = database.find(
                    Id.class,
                    "update dataset_version set added_at = clock_timestamp() where name = ? and digest = ? returning id",
                    request.name(),
                    digest);
            long id = known.map(Id::id).orElseGet(() -> insert(request, digest, kind, samples));
            imports.succeed(request.id(), id, known.isEmpty(), report);
        });
    }

    private long insert(DatasetImport request, String digest, Kind kind, List<StoredSample> samples) {
        long id = database.value(
                Long.class,
                """
                insert into dataset_version
                    (name, version, digest, task, classes, sensors, calibration, samples, objects, splits, scenes,
                     import_id)
                select ?, coalesce(max(version), 0) + 1, ?, ?, ?::json, ?::json, ?::json, ?, ?, ?::json, ?::json, ?
                from dataset_version where name = ?
                returning id""",
                request.name(),
                digest,
                kind.task(),
                Database.json(kind.classes()),
                Database.json(kind.sensors()),
                kind.calibration().toJson(),
                samples.size(),
                samples.stream().mapToLong(StoredSample::objects).sum(),
                counts(samples.stream().map(StoredSample::split)),
                counts(samples.stream().flatMap(sample -> sample.scenes().stream())),
                request.id(),
                request.name());
        samples.stream()
                .collect(Collectors.groupingBy(StoredSample::split))
                .forEach((split, members) -> database.update(
                        "insert into dataset_split values (?, ?, ?)",
                        id,
                        split,
                        members.stream().map(StoredSample::sha256).toArray(String[]::new)));
        return id;
    }

    private static String counts(Stream<String> names) {
        return Database.json(names.collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting())));
    }
}
