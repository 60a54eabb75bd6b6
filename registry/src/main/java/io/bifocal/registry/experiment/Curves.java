package io.bifocal.registry.experiment;

import io.bifocal.registry.Database;
import java.util.List;
import org.springframework.stereotype.Component;

/** Training curves, with exactly one point for each step taken. */
@Component
public class Curves {
    private final Database database;

    Curves(Database database) {
        this.database = database;
    }

    /**
     * At most {@code maxPoints} points, evenly spaced and ending on the latest, and besides them each that has
     * validation metrics.
     */
    public List<CurvePoint> read(String experimentId, int maxPoints) {
        return database.list(CurvePoint.class, """
                select p.*
                from (select max(step) as step from curve_point where experiment_id = ?) latest
                cross join generate_series(latest.step, 1, -ceil(latest.step::numeric / ?)::int) wanted
                join curve_point p on p.experiment_id = ? and p.step = wanted
                where p.validation = '{}'
                union all
                select * from curve_point where experiment_id = ? and validation <> '{}'
                order by step""", experimentId, Math.max(1, maxPoints), experimentId, experimentId);
    }

    /** The points after one step, up to and including another. */
    public List<CurvePoint> between(String experimentId, int after, int upTo) {
        return database.list(
                CurvePoint.class,
                "select * from curve_point where experiment_id = ? and step > ? and step <= ? order by step",
                experimentId,
                after,
                upTo);
    }

    /** Writing a point again changes nothing. */
    public void append(Attempt attempt, List<CurvePoint> points) {
        attempt.write(() -> database.update("""
                insert into curve_point
                select ?, step, epoch, time, "values", validation
                from json_populate_recordset(null::curve_point, ?::json)
                on conflict do nothing""", attempt.experimentId(), Database.json(points)));
    }

    /** Forgets the steps that an earlier attempt took beyond the one that this attempt resumes from. */
    public void rewind(Attempt attempt, int step) {
        attempt.write(() -> database.update(
                "delete from curve_point where experiment_id = ? and step > ?", attempt.experimentId(), step));
    }
}
