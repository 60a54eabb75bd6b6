package io.bifocal.registry;

import java.util.List;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Accepted work that has not ended. It is stored with its subject, so Temporal can be told at any later time. */
@Component
public class OpenWorkflows {
    public enum Kind {
        EXPERIMENT,
        IMPORT
    }

    public record Entry(Kind kind, String subjectId, JsonNode input) {}

    private final Database database;

    OpenWorkflows(Database database) {
        this.database = database;
    }

    public void open(Kind kind, String subjectId, Object input) {
        database.update(
                "insert into open_workflow (kind, subject_id, input) values (?, ?, ?::json)",
                kind.name(),
                subjectId,
                JsonMapper.shared().writeValueAsString(input));
    }

    public void close(Kind kind, String subjectId) {
        database.update("delete from open_workflow where kind = ? and subject_id = ?", kind.name(), subjectId);
    }

    /** In the order of submission. */
    public List<Entry> unstarted() {
        return database.list(Entry.class, "select * from open_workflow where not started order by seq");
    }

    public void markStarted(Entry entry) {
        database.update(
                "update open_workflow set started = true where kind = ? and subject_id = ?",
                entry.kind().name(),
                entry.subjectId());
    }

    /** Started workflows, in turn: each call gives those that have gone longest without one. */
    public List<Entry> nextToCheck(int limit) {
        return database.list(Entry.class, """
                update open_workflow set checked_at = now()
                where seq in (select seq from open_workflow where started order by checked_at limit ?
                              for update skip locked)
                returning *""", limit);
    }
}
