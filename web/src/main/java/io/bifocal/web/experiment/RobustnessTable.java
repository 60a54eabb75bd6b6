package io.bifocal.web.experiment;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.bifocal.registry.experiment.Experiment;
import io.bifocal.registry.experiment.Score;
import java.util.LinkedHashMap;
import java.util.List;

/** The scores of one test on one split, a row for each severity or scene. */
public record RobustnessTable(Score first, boolean byScene, List<Score> rows) {
    static List<RobustnessTable> of(Experiment run) {
        return run.robustness().stream()
                .collect(groupingBy(score -> List.of(score.data(), score.test()), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(rows ->
                        new RobustnessTable(rows.getFirst(), rows.getFirst().scene() != null, rows))
                .toList();
    }
}
