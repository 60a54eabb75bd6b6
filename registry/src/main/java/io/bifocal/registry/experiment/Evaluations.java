package io.bifocal.registry.experiment;

import io.bifocal.data.Assessment;
import io.bifocal.data.ImageScore;
import io.bifocal.registry.Database;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Metrics, and the per-image results that they sum up. Those are JSON whose form belongs to the task. */
@Component
public class Evaluations {
    private static final String MATCHING = """
            select id from evaluation
            where experiment_id = ? and data_position = ? and test = ?
                and severity is not distinct from ?::int and scene is not distinct from ?::text""";

    /** @param details as {@link io.bifocal.data.Assessment} has them */
    public record Details(String data, Map<String, Object> details) {}

    private record ImageRow(String score) {}

    private final Database database;
    private final Outbox outbox;

    Evaluations(Database database, Outbox outbox) {
        this.database = database;
        this.outbox = outbox;
    }

    public boolean has(String experimentId, DataUse data, Condition condition) {
        return database.value(
                Boolean.class,
                "select exists (" + MATCHING + ")",
                experimentId,
                data.position(),
                condition.test(),
                condition.severity(),
                condition.scene());
    }

    public void save(Attempt attempt, Findings findings) {
        attempt.keep(() -> insert(attempt.experimentId(), findings));
    }

    /** Of each split as it is. */
    public List<Details> details(String experimentId) {
        return database.list(Details.class, """
                select d.label as data, s.details from evaluation s
                join experiment_data d on (d.experiment_id, d.position) = (s.experiment_id, s.data_position)
                where s.experiment_id = ? and s.details is not null order by d.position""", experimentId);
    }

    /** In the order of the split's samples. */
    public List<ImageScore> imageScores(String experimentId, DataUse data, Condition condition) {
        return database
                .list(
                        ImageRow.class,
                        "select score::text from image_score where evaluation_id = (" + MATCHING
                                + ") order by position",
                        experimentId,
                        data.position(),
                        condition.test(),
                        condition.severity(),
                        condition.scene())
                .stream()
                .map(row -> ImageScore.fromJson(row.score()))
                .toList();
    }

    private void insert(String experimentId, Findings findings) {
        Condition condition = findings.condition();
        Assessment assessment = findings.assessment();
        Score.Paper paper = findings.paper();
        outbox.add(experimentId, Outbox.Topic.SCORES);
        long id = database.value(
                Long.class,
                """
                insert into evaluation
                    (experiment_id, data_position, test, severity, scene, images, metrics, "interval", details, paper)
                values (?, ?, ?, ?, ?, ?, ?::json, ?::json, ?::json, ?::json) returning id""",
                experimentId,
                findings.data().position(),
                condition.test(),
                condition.severity(),
                condition.scene(),
                findings.scores().size(),
                Database.json(assessment.metrics()),
                Database.json(assessment.interval()),
                condition.equals(Condition.CLEAN) ? JsonMapper.shared().writeValueAsString(assessment.details()) : null,
                paper == null ? null : Database.json(paper));
        // A scene's results are already kept, among those of its split.
        if (condition.scene() == null) {
            database.update(
                    """
                    insert into image_score
                    select ?, number - 1, score::json from unnest(?::text[]) with ordinality as scores (score, number)""", id, findings.scores().stream().map(ImageScore::toJson).toArray(String[]::new));
        }
    }
}
