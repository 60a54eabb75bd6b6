package io.bifocal.runtime;

import static java.util.stream.Collectors.toMap;

import io.bifocal.data.ImageScore;
import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import io.bifocal.data.Task;
import io.bifocal.graph.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Scores a model on samples. */
public final class Evaluation {
    private static final int BATCH = 8;

    /** Bounds a batch's memory at that of two images of 640 pixels. */
    private static final int BATCH_PIXELS = 2 * 640 * 640;

    private Evaluation() {}

    /** One score for each sample, in their order. {@code progress} hears how many are done. */
    public static List<ImageScore> run(Predictor predictor, Task task, Samples samples, IntConsumer progress) {
        var scores = new ArrayList<ImageScore>();
        inBatches(samples, predictor.side(), progress, batch -> {
            Map<String, Array> outputs = predictor.predict(task.inputBatch(batch, predictor.side()));
            scores.addAll(score(task, batch, predictor.side(), outputs));
        });
        return scores;
    }

    static void inBatches(Samples samples, int side, IntConsumer progress, Consumer<List<Sample>> work) {
        int size = Math.clamp(BATCH_PIXELS / (side * side), 1, BATCH);
        for (int from = 0; from < samples.size(); from += size) {
            int to = Math.min(from + size, samples.size());
            work.accept(
                    IntStream.range(from, to).parallel().mapToObj(samples::get).toList());
            progress.accept(to);
        }
    }

    static List<ImageScore> score(Task task, List<Sample> batch, int side, Map<String, Array> outputs) {
        return IntStream.range(0, batch.size())
                .parallel()
                .mapToObj(i -> task.score(
                        batch.get(i),
                        side,
                        outputs.entrySet().stream()
                                .collect(toMap(
                                        Map.Entry::getKey,
                                        output -> output.getValue().row(i)))))
                .toList();
    }
}
