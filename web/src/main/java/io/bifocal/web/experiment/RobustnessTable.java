package io.bifocal.web.experiment;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Score;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The headline metric of one test on one split, for each severity or scene, beside that of the split as it is. */
public record RobustnessTable(String test, String data, boolean onTrainingData, boolean byScene, List<Row> rows) {
    /** @param change against the whole, clean split */
    public record Row(
            String condition,
            int images,
            @Nullable Double score,
            @Nullable Double change) {}

    static List<RobustnessTable> of(Experiment run) {
        return run.robustness().stream()
                .collect(groupingBy(score -> List.of(score.data(), score.test()), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(scores -> of(run, scores))
                .toList();
    }

    private static RobustnessTable of(Experiment run, List<Score> scores) {
        Score first = scores.getFirst();
        Double clean = run.metrics().getOrDefault(first.data(), Map.of()).get(run.headline());
        List<Row> rows = scores.stream()
                .map(score -> {
                    Double value = score.metrics().get(run.headline());
                    return new Row(
                            Objects.toString(score.scene(), String.valueOf(score.severity())),
                            score.images(),
                            value,
                            value == null || clean == null ? null : Double.valueOf(value - clean));
                })
                .toList();
        return new RobustnessTable(first.test(), first.data(), first.onTrainingData(), first.scene() != null, rows);
    }
}
