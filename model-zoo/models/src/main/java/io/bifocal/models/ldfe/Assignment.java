package io.bifocal.models.ldfe;

import io.bifocal.graph.Array;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;
import java.util.List;

/**
 * Task-aligned assignment: which true box each anchor should predict, and how confidently. It is all dense tensor work,
 * [batch, objects, anchors], so that it never leaves the device.
 *
 * @param corners [batch, anchors, 4] in pixels; zero for an anchor with no box
 * @param scores [batch, anchors, classes]; zero for an anchor with no box
 */
record Assignment(Tensor corners, Tensor scores) {
    private static final int CANDIDATES = 10;

    /**
     * @param predicted corners [batch, anchors, 4] in pixels
     * @param probabilities [batch, anchors, classes]
     * @param truth [batch, objects, 5]: corners and class. Padding is all zero, so no anchor lies inside it.
     */
    static Assignment of(Anchors anchors, Tensor predicted, Tensor probabilities, Tensor truth) {
        List<Tensor> columns = truth.split(List.of(4, 1));
        Tensor classes = tent(columns.getLast(), probabilities.channels());
        Boxes objects = Boxes.of(columns.getFirst());
        Boxes points = Boxes.of(anchors.centres().mul(anchors.strides())).map(side -> side.permute(1, 0));

        Tensor inside = objects.contain(points.left(), points.top());
        Tensor overlap = objects.ciou(Boxes.of(predicted).map(Assignment::transpose))
                .relu()
                .mul(inside);
        Tensor alignment = classes.matmul(transpose(probabilities.sqrt()))
                .mul(overlap.square().mul(overlap).square());

        Tensor claimed =
                alignment.topMask(2, Math.min(CANDIDATES, alignment.channels())).mul(inside);
        Tensor contested = claimed.sum(1).greater(1);
        Tensor won =
                contested.mul(overlap.topMask(1, 1)).add(contested.complement().mul(claimed));

        Tensor aligned = alignment.mul(won);
        Tensor confidence =
                aligned.mul(overlap.mul(won).max(2).div(aligned.max(2).add(1e-9)));
        return new Assignment(
                transpose(won).matmul(columns.getFirst()), transpose(confidence).matmul(classes));
    }

    /** Spreads each value […, 1] over the two whole numbers around it, […, count]. A whole value becomes one-hot. */
    static Tensor tent(Tensor values, int count) {
        return values.sub(values.graph().constant(Array.generate(Shape.of(count), i -> i)))
                .abs()
                .complement()
                .relu();
    }

    private static Tensor transpose(Tensor x) {
        return x.permute(0, 2, 1);
    }
}
