package io.bifocal.registry.dataset;

import io.bifocal.registry.Database;
import io.bifocal.registry.artifact.Sha256;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Gathers an import's checked pairs, and then turns them into a dataset version at one stroke. */
@Component
public class VersionDrafts {
    /**
     * What became of the pair at this position in the folder's listing.
     *
     * @param sample null if it cannot be used
     */
    public record Outcome(int position, @Nullable StoredSample sample, List<DatasetImport.Problem> problems) {}

    /** What all the samples of a version have in common. */
    public record Kind(String task, List<String> classes, List<String> sensors) {}

    private record Id(long id) {}

    private final Database database;
    private final DatasetImports imports;

    VersionDrafts(Database database, DatasetImports imports) {
        this.database = database;
        this.imports = imports;
    }

    public void add(String importId, List<? extends Outcome> outcomes) {
        database.update("""
                insert into import_entry
                select id, (outcome ->> 'position')::int, outcome
                from dataset_import, json_array_elements(?::json) outcome
                where id = ? and finished_at is null
                on conflict (import_id, position) do update set outcome = excluded.outcome""", Database.json(outcomes), importId);
    }

    /** The first {@code count} outcomes, in order. */
    public List<Outcome> outcomes(String importId, int count) {
        return database.list(Outcome.class, """
                select position, outcome -> 'sample' as sample, outcome -> 'problems' as problems
                from import_entry where import_id = ? and position < ? order by position""", importId, count);
    }

    /** Ends the import with a version of these samples: a new one, unless the dataset has one with the same content. */
    public void publish(
            DatasetImport request, Kind kind, List<StoredSample> samples, List<DatasetImport.Problem> problems) {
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
            imports.succeed(request.id(), id, known.isEmpty(), problems);
        });
    }

    private long insert(DatasetImport request, String digest, Kind kind, List<StoredSample> samples) {
        long id = database.value(
                Long.class,
                """
                insert into dataset_version
                    (name, version, digest, task, classes, sensors, samples, objects, splits, scenes, import_id)
                select ?, coalesce(max(version), 0) + 1, ?, ?, ?::json, ?::json, ?, ?, ?::json, ?::json, ?
                from dataset_version where name = ?
                returning id""",
                request.name(),
                digest,
                kind.task(),
                Database.json(kind.classes()),
                Database.json(kind.sensors()),
                samples.size(),
                samples.stream().mapToLong(StoredSample::objects).sum(),
                counts(samples.stream().map(StoredSample::split)),
                counts(samples.stream().flatMap(sample -> sample.scenes().stream())),
                request.id(),
                request.name());
        database.update("""
                insert into dataset_sample
                select ?, split, row_number() over (partition by split order by ordinality) - 1,
                    name, scenes, files, image_sha256, objects, record
                from json_populate_recordset(null::dataset_sample, ?::json) with ordinality""", id, Database.json(samples));
        return id;
    }

    private static String counts(Stream<String> names) {
        return Database.json(names.collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting())));
    }
}
