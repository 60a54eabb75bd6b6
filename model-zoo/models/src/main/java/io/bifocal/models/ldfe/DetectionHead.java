package io.bifocal.models.ldfe;

import static io.bifocal.graph.Shape.BATCH;
import static io.bifocal.models.layers.Layers.crossEntropy;

import io.bifocal.graph.Array;
import io.bifocal.graph.Init;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Prediction;
import io.bifocal.models.layers.Linear;
import io.bifocal.models.ldfe.LdfeConfig.BoxPrior;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * YOLOv8's anchor-free head and its loss.
 *
 * @param bins [batch, anchors, 4, 16]: logits of the distance to each side of the box, in cells
 * @param logits [batch, anchors, classes]
 */
record DetectionHead(Anchors anchors, Tensor bins, Tensor logits) implements Prediction {
    private static final int BINS = 16;

    static DetectionHead of(Scope scope, List<Level> levels, int classes, BoxPrior boxPrior) {
        // Each bin is then half as likely as the one before, which puts a side one cell from its anchor.
        double slope = boxPrior == BoxPrior.SMALL ? Math.log(2) : 0;
        int classWidth = Math.max(levels.getFirst().map().channels(), Math.min(classes, 100));
        var sides = new ArrayList<Tensor>();
        var logits = new ArrayList<Tensor>();
        for (int level = 0; level < levels.size(); level++) {
            Tensor x = levels.get(level).map();
            // The first guess is five objects in an image of 640 pixels.
            double prior =
                    Math.log(5 / (classes * Math.pow(640.0 / levels.get(level).stride(), 2)));
            sides.add(branch(scope.at("cv2", level), x, 4 * BINS, 4 * BINS, (i, _) -> 1 - slope * (i % BINS)));
            logits.add(branch(scope.at("cv3", level), x, classWidth, classes, Init.constant(prior)));
        }
        Tensor all = Tensor.concat(1, sides);
        return new DetectionHead(
                Anchors.of(levels), all.reshape(BATCH, all.shape().get(1), 4, BINS), Tensor.concat(1, logits));
    }

    @Override
    public Map<String, Tensor> outputs() {
        return Map.of("boxes", corners().mul(anchors.strides()), "scores", logits.sigmoid());
    }

    @Override
    public Map<String, Tensor> losses() {
        Tensor truth = bins.graph().input(TARGET, Shape.of(BATCH, Shape.OBJECTS, 5));
        Tensor corners = corners();
        var assigned = Assignment.of(
                anchors,
                corners.detach().mul(anchors.strides()),
                logits.detach().sigmoid(),
                truth);
        Tensor wanted = assigned.corners().div(anchors.strides());
        Tensor total = assigned.scores().sum().atLeast(1);
        Tensor weight = assigned.scores().sum(-1).div(total);

        Tensor box = Boxes.of(corners)
                .ciou(Boxes.of(wanted))
                .complement()
                .mul(weight)
                .sum()
                .mul(7.5);
        Tensor cls = crossEntropy(logits, assigned.scores()).sum().div(total).mul(0.5);
        Tensor dfl =
                distributionLoss(anchors.distances(wanted)).mul(weight).sum().mul(1.5);
        return Map.of(LOSS, box.add(cls).add(dfl), "box", box, "cls", cls, "dfl", dfl);
    }

    private static Tensor branch(Scope scope, Tensor x, int width, int outputs, Init bias) {
        Tensor hidden = Yolo.conv(scope.at(1), Yolo.conv(scope.at(0), x, width, 3), width, 3);
        return new Linear(Init::fanIn, _ -> bias)
                .apply(scope.at(2), hidden, outputs)
                .reshape(BATCH, x.height() * x.width(), outputs);
    }

    /** [batch, anchors, 4] in cells. Each distance is the mean of its distribution. */
    private Tensor corners() {
        Tensor steps = bins.graph().constant(Array.generate(Shape.of(BINS, 1), i -> i));
        return anchors.corners(bins.softmax().matmul(steps).reshape(bins.shape().slice(0, 3)));
    }

    /** Cross-entropy with the two bins around each true distance, averaged over the sides: [batch, anchors, 1]. */
    private Tensor distributionLoss(Tensor distances) {
        Tensor clamped =
                distances.relu().atMost(BINS - 1.01).reshape(distances.shape().append(1));
        Tensor likelihood = Assignment.tent(clamped, BINS).mul(bins.logSoftmax());
        return likelihood.reshape(BATCH, bins.shape().get(1), 4 * BINS).sum(-1).div(-4);
    }
}
