package io.bifocal.registry.experiment;

import io.bifocal.registry.Database;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Metrics, and the per-image results that they sum up. Those are JSON whose form belongs to the task. */
@Component
public class Evaluations {
    private static final String MATCHING = """
            select id from evaluation
            where experiment_id = ? and data_position = ? and test = ?
                and severity is not distinct from ?::int and scene is not distinct from ?::text""";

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

    /** @param imageScores one for each sample of the split, in its order */
    public void save(
            Attempt attempt, DataUse data, Condition condition, Map<String, Double> metrics, List<String> imageScores) {
        attempt.keep(() -> database.update(
                """
                insert into image_score
                select ?, number - 1, score::json from unnest(?::text[]) with ordinality as scores (score, number)""",
                insert(attempt, data, condition, imageScores.size(), metrics),
                imageScores.toArray(String[]::new)));
    }

    /** Saves metrics over some of the images whose results are already kept. */
    public void saveSlice(Attempt attempt, DataUse data, Condition condition, Map<String, Double> metrics, int images) {
        attempt.keep(() -> insert(attempt, data, condition, images, metrics));
    }

    /** In the order of the split's samples. */
    public List<String> imageScores(String experimentId, DataUse data, Condition condition) {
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
                .map(ImageRow::score)
                .toList();
    }

    private long insert(Attempt attempt, DataUse data, Condition condition, int images, Map<String, Double> metrics) {
        outbox.add(attempt.experimentId(), Outbox.Topic.SCORES);
        return database.value(
                Long.class,
                """
                insert into evaluation (experiment_id, data_position, test, severity, scene, images, metrics)
                values (?, ?, ?, ?, ?, ?, ?::json) returning id""",
                attempt.experimentId(),
                data.position(),
                condition.test(),
                condition.severity(),
                condition.scene(),
                images,
                Database.json(metrics));
    }
}
