package io.bifocal.registry.dataset;

import io.bifocal.registry.Database;
import io.bifocal.registry.Ids;
import io.bifocal.registry.OpenWorkflows;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** The state of imports, from acceptance to their end. */
@Component
public class DatasetImports {
    private final Database database;
    private final OpenWorkflows workflows;

    DatasetImports(Database database, OpenWorkflows workflows) {
        this.database = database;
        this.workflows = workflows;
    }

    public DatasetImport create(String name, String source, @Nullable String description) {
        String id = Ids.next();
        return database.inTransaction(() -> {
            database.update(
                    "insert into dataset_import (id, name, source, description) values (?, ?, ?, ?)",
                    id,
                    name,
                    source,
                    description);
            workflows.open(OpenWorkflows.Kind.IMPORT, id, id);
            return find(id).orElseThrow();
        });
    }

    public Optional<DatasetImport> find(String id) {
        return database.find(DatasetImport.class, """
                select i.*, coalesce(i.report -> 'problems', '[]') as problems,
                    (select to_json(v) from dataset_version v where v.id = i.version_id) as version
                from dataset_import i where i.id = ?""", id);
    }

    public void progress(String id, long done, long total) {
        database.update(
                "update dataset_import set status = 'running', done = ?, total = ? where id = ? and finished_at is null",
                done,
                total,
                id);
    }

    public void fail(String id, String error) {
        database.atomically(() -> {
            database.update("""
                    update dataset_import set status = 'failed', error = ?, finished_at = now()
                    where id = ? and finished_at is null""", error, id);
            workflows.close(OpenWorkflows.Kind.IMPORT, id);
        });
    }

    void succeed(String id, long versionId, boolean newVersion, Object report) {
        database.update("""
                update dataset_import
                set status = 'succeeded', done = total, version_id = ?, new_version = ?, report = ?::json,
                    finished_at = now()
                where id = ?""", versionId, newVersion, JsonMapper.shared().writeValueAsString(report), id);
        workflows.close(OpenWorkflows.Kind.IMPORT, id);
    }
}
