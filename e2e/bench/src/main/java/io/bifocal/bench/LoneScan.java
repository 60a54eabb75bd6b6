package io.bifocal.bench;

import io.bifocal.graph.Graph;
import io.bifocal.graph.Init;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Source.Parameter.Role;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Selection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A four-way scan of a square map by itself. Its operands are parameters, so that they stay on the device. */
record LoneScan(int batch, int channels, int side, int rank, int states) {
    /** From the five numbers, joined by commas. */
    static LoneScan parse(String text) {
        int[] n = Stream.of(text.split(",", -1)).mapToInt(Integer::parseInt).toArray();
        return new LoneScan(n[0], n[1], n[2], n[3], n[4]);
    }

    LoneScan resized(int images, int newSide) {
        return new LoneScan(images, channels, newSide, rank, states);
    }

    /** With a gradient for every operand. */
    Plan checked() {
        Tensor y = record(Graph.forTraining(List.of()));
        return Plan.differentiating("loss", Map.of("y", y, "loss", y.square().mean()));
    }

    /** The kernel finds every gradient here too, but libtorch need not add up those of the two large operands. */
    Plan timed(boolean backward) {
        Graph graph = backward ? Graph.forTraining(List.of("tokens")) : Graph.forInference();
        Map<String, Tensor> sum = Map.of("loss", record(graph).sum());
        return backward ? Plan.differentiating("loss", sum) : Plan.of(sum);
    }

    private Tensor record(Graph graph) {
        Scope tokens = graph.root().at("tokens");
        Tensor u = tokens.parameter("u", Role.WEIGHT, Init.fanIn(1), batch, side, side, channels);
        Tensor packed = tokens.parameter("packed", Role.WEIGHT, Init.fanIn(1), batch, side, side, 4, rank + 2 * states);
        return new Selection(graph.root(), u, packed, rank, states).scan(Selection.SS2D);
    }
}
