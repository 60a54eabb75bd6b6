package io.bifocal.models.ldfe;

import static io.bifocal.graph.Shape.BATCH;
import static io.bifocal.runtime.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Prediction;
import io.bifocal.runtime.Feed;
import io.bifocal.runtime.Pass;
import io.bifocal.runtime.peers.Oracle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The assigner and the loss against Ultralytics' own. It is in this module because it needs a back end. */
class DetectionLossPeerTest {
    private static final int HEIGHT = 128;
    private static final int WIDTH = 160;
    private static final int CLASSES = 4;
    private static final int ROWS = 32;

    @RegisterExtension
    static final Oracle ORACLE = new Oracle();

    /** Many boxes contest anchors, and the smallest hold fewer than ten anchors, or none. */
    @ParameterizedTest
    @CsvSource({"1, 1, 20, 100", "3, 0, 20, 120", "0, 0, 20, 100", "30, 12, 16, 90", "25, 32, 3, 24", "2, 2, 3, 6"})
    void theAssignmentLossAndGradientsMatch(int inFirst, int inSecond, double smallest, double largest) {
        var random = new SplittableRandom(inFirst);
        var graph = Graph.forTraining(List.of());
        var anchors = Anchors.of(Stream.of(8, 16, 32)
                .map(s -> new Level(graph.input("level" + s, Shape.of(BATCH, HEIGHT / s, WIDTH / s, 1)), s))
                .toList());
        int count = anchors.strides().shape().get(0);
        // Near bins are likelier, so that predicted boxes are about as large as the true ones.
        var predicted = Map.of(
                "bins", Array.generate(Shape.of(2, count, 4, 16), i -> random.nextGaussian() - 0.5 * (i % 16)),
                "logits", Array.generate(Shape.of(2, count, CLASSES), _ -> random.nextGaussian(-2, 2)));
        var head = new DetectionHead(
                anchors,
                Pass.variable(graph, "bins", predicted.get("bins").shape()),
                Pass.variable(graph, "logits", predicted.get("logits").shape()));
        Tensor truth = graph.input("truth", Shape.of(BATCH, Shape.OBJECTS, 5));
        var assigned = Assignment.of(
                anchors, head.outputs().get("boxes"), head.outputs().get("scores"), truth);
        var outputs = new HashMap<>(head.losses());
        outputs.put("scores", assigned.scores());
        // The box of an anchor that has no score is arbitrary.
        outputs.put("corners", assigned.corners().mul(assigned.scores().sum(-1)));
        Array boxes = boxes(random, List.of(inFirst, inSecond), smallest, largest);

        Map<String, Array> actual = Pass.run(
                Plan.differentiating(Prediction.LOSS, outputs),
                predicted,
                Map.of("truth", Feed.of(boxes), Prediction.TARGET, Feed.of(boxes), Pass.IDENTITY, Pass.identity(2)));

        var given = new HashMap<>(predicted);
        given.put(Prediction.TARGET, boxes);
        Map<String, Array> expected = ORACLE.ask("yolo.loss", given, Map.of("height", HEIGHT, "width", WIDTH));
        assertThat(actual).containsOnlyKeys(expected.keySet());
        expected.forEach((name, value) -> assertClose(name, actual.get(name), value, 1e-4));
    }

    private static Array boxes(SplittableRandom random, List<Integer> counts, double smallest, double largest) {
        var values = new float[counts.size() * ROWS * 5];
        for (int row = 0; row < counts.size() * ROWS; row++) {
            if (row % ROWS < counts.get(row / ROWS)) {
                for (int axis = 0; axis < 2; axis++) {
                    double length = random.nextDouble(smallest, largest);
                    double start = random.nextDouble((axis == 0 ? WIDTH : HEIGHT) - length);
                    values[5 * row + axis] = (float) start;
                    values[5 * row + axis + 2] = (float) (start + length);
                }
                values[5 * row + 4] = random.nextInt(CLASSES);
            }
        }
        return new Array(Shape.of(counts.size(), ROWS, 5), values);
    }
}
