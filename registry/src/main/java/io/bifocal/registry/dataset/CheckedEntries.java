package io.bifocal.registry.dataset;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.dataset.Outcome;
import io.bifocal.registry.Database;
import io.bifocal.registry.artifact.Artifact;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** What imports have read and stored, so that neither a restart nor a later import of the dataset reads it again. */
@Component
public class CheckedEntries {
    /**
     * @param key a digest of all that the outcome depends on
     * @param files the sample's files in the store
     */
    public record Checked(String key, String importId, Outcome outcome, List<Artifact> files) {
        /** Empty if the entry cannot be used. */
        public Optional<StoredSample> sample() {
            return Optional.ofNullable(outcome.sample())
                    .map(sample -> new StoredSample(
                            sample.split(),
                            sample.name(),
                            sample.scenes(),
                            files,
                            sample.picture(),
                            sample.objects(),
                            sample.toJson(),
                            requireNonNull(outcome.traits()).look()));
        }
    }

    private static final JsonMapper JSON = JsonMapper.shared();

    private final Database database;
    private final JdbcClient jdbc;
    private final VersionDrafts drafts;

    CheckedEntries(Database database, JdbcClient jdbc, VersionDrafts drafts) {
        this.database = database;
        this.jdbc = jdbc;
        this.drafts = drafts;
    }

    /** Their files must be safe in the store. */
    public void add(List<? extends Checked> entries) {
        database.atomically(() -> {
            drafts.add(
                    entries.stream().flatMap(entry -> entry.sample().stream()).toList());
            database.update(
                    """
                    insert into checked_entry
                    select * from unnest(?::text[], ?::text[], ?::text[]::boolean[], ?::text[], ?::text[])
                    on conflict do nothing""",
                    column(entries, Checked::key),
                    column(entries, Checked::importId),
                    column(entries, entry -> String.valueOf(entry.outcome().sample() != null)),
                    column(entries, entry -> entry.outcome().toJson()),
                    column(entries, entry -> JSON.writeValueAsString(entry.files())));
        });
    }

    /**
     * What is known of these keys, at most once each. What another import could not use is not, since the cause may
     * have been a passing one.
     */
    public List<Checked> recall(String importId, List<String> keys) {
        return jdbc.sql("""
                select distinct on (key) key, import_id, outcome, files from checked_entry
                where key = any (?) and (usable or import_id = ?) order by key, import_id <> ?""")
                .params(List.of(keys.toArray(String[]::new), importId, importId))
                .query((row, _) -> new Checked(
                        row.getString(1),
                        row.getString(2),
                        Outcome.fromJson(row.getString(3)),
                        List.of(JSON.readValue(row.getString(4), Artifact[].class))))
                .list();
    }

    /** Forgets what the dataset's finished imports have checked, apart from these keys. */
    public void keepOnly(String dataset, List<String> keys) {
        database.update("""
                delete from checked_entry c using dataset_import i
                where i.id = c.import_id and i.name = ? and i.finished_at is not null
                    and not exists (select from unnest(?::text[]) kept where kept = c.key)""", dataset, keys.toArray(String[]::new));
    }

    private static String[] column(List<? extends Checked> entries, Function<Checked, String> value) {
        return entries.stream().map(value).toArray(String[]::new);
    }
}
