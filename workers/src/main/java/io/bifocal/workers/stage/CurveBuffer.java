package io.bifocal.workers.stage;

import io.bifocal.registry.experiment.Attempt;
import io.bifocal.registry.experiment.CurvePoint;
import io.bifocal.registry.experiment.Curves;
import io.bifocal.runtime.training.StepReport;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Steps that the training thread has taken and Postgres has yet to get. They wait here through an outage. */
final class CurveBuffer {
    private final Queue<CurvePoint> waiting = new ConcurrentLinkedQueue<>();
    private final Curves curves;
    private final Attempt attempt;

    CurveBuffer(Curves curves, Attempt attempt) {
        this.curves = curves;
        this.attempt = attempt;
    }

    void add(StepReport report) {
        var values = new LinkedHashMap<>(report.losses());
        values.put("learningRate", report.learningRate());
        waiting.add(new CurvePoint(report.step(), report.epoch(), Instant.now(), values, report.validation()));
    }

    synchronized void flush() {
        List<CurvePoint> points = List.copyOf(waiting);
        if (!points.isEmpty()) {
            curves.append(attempt, points);
            points.forEach(_ -> waiting.remove());
        }
    }
}
