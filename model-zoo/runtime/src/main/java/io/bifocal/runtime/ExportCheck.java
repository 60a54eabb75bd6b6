package io.bifocal.runtime;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.Batch;
import io.bifocal.data.ImageScore;
import io.bifocal.data.Samples;
import io.bifocal.data.Task;
import io.bifocal.graph.Array;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * Whether an exported file is the same model as the trained one, on real pairs.
 *
 * @param maxAbsError the largest difference in any output, in that output's units
 * @param maxScaledError the same, with each output divided by its largest magnitude where that exceeds 1
 * @param trainedScore the task's headline metric; likewise {@code exportedScore}
 */
public record ExportCheck(double maxAbsError, double maxScaledError, double trainedScore, double exportedScore) {
    public static final double OUTPUT_TOLERANCE = 1e-3;
    public static final double SCORE_TOLERANCE = 1e-3;

    public static ExportCheck run(
            Predictor trained, Predictor exported, Task task, Samples samples, IntConsumer progress) {
        int side = trained.side();
        var absolute = new DoubleSummaryStatistics();
        var scaled = new DoubleSummaryStatistics();
        var trainedScores = new ArrayList<ImageScore>();
        var exportedScores = new ArrayList<ImageScore>();
        Evaluation.inBatches(samples, side, progress, pairs -> {
            Batch batch = task.inputBatch(pairs, side);
            Map<String, Array> expected = trained.predict(batch);
            Map<String, Array> actual = exported.predict(batch);
            expected.forEach((name, output) -> {
                float[] found = requireNonNull(actual.get(name), name).values();
                double error = 0;
                double scale = 1;
                for (int i = 0; i < found.length; i++) {
                    error = Math.max(error, Math.abs(output.values()[i] - found[i]));
                    scale = Math.max(scale, Math.abs(output.values()[i]));
                }
                absolute.accept(error);
                scaled.accept(error / scale);
            });
            trainedScores.addAll(Evaluation.score(task, pairs, side, expected));
            exportedScores.addAll(Evaluation.score(task, pairs, side, actual));
        });
        return new ExportCheck(
                absolute.getMax(),
                scaled.getMax(),
                requireNonNull(task.summarise(trainedScores).get(task.headline())),
                requireNonNull(task.summarise(exportedScores).get(task.headline())));
    }

    public boolean passed() {
        return maxScaledError <= OUTPUT_TOLERANCE && Math.abs(trainedScore - exportedScore) <= SCORE_TOLERANCE;
    }
}
