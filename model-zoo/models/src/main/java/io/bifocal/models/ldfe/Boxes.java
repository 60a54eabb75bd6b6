package io.bifocal.models.ldfe;

import io.bifocal.graph.Tensor;
import java.util.List;
import java.util.function.UnaryOperator;

/** Upright boxes as four tensors of one shape. Two sets broadcast against each other. */
record Boxes(Tensor left, Tensor top, Tensor right, Tensor bottom) {
    private static final double EPSILON = 1e-7;

    /** From […, 4], as four tensors […, 1]. */
    static Boxes of(Tensor corners) {
        List<Tensor> sides = corners.chunk(4);
        return new Boxes(sides.get(0), sides.get(1), sides.get(2), sides.get(3));
    }

    Boxes map(UnaryOperator<Tensor> change) {
        return new Boxes(change.apply(left), change.apply(top), change.apply(right), change.apply(bottom));
    }

    /** One where a point lies strictly inside, otherwise zero. */
    Tensor contain(Tensor x, Tensor y) {
        return x.sub(left)
                .atMost(right.sub(x))
                .atMost(y.sub(top).atMost(bottom.sub(y)))
                .greater(1e-9);
    }

    /** Complete IoU: overlap, less penalties for the distance between centres and for unlike aspect. */
    Tensor ciou(Boxes other) {
        Tensor overlap = span(left.atLeast(other.left), right.atMost(other.right))
                .relu()
                .mul(span(top.atLeast(other.top), bottom.atMost(other.bottom)).relu());
        Tensor iou = overlap.div(area().add(other.area()).sub(overlap).add(EPSILON));
        Tensor diagonal = span(left.atMost(other.left), right.atLeast(other.right))
                .square()
                .add(span(top.atMost(other.top), bottom.atLeast(other.bottom)).square());
        Tensor distance = span(left.add(right), other.left.add(other.right))
                .square()
                .add(span(top.add(bottom), other.top.add(other.bottom)).square())
                .div(4);
        Tensor aspect = angle().sub(other.angle()).square().mul(4 / (Math.PI * Math.PI));
        Tensor alpha = aspect.div(aspect.sub(iou).add(1 + EPSILON)).detach();
        return iou.sub(distance.div(diagonal.add(EPSILON))).sub(alpha.mul(aspect));
    }

    private Tensor area() {
        return span(left, right).mul(height());
    }

    private Tensor angle() {
        return span(left, right).div(height()).atan();
    }

    private Tensor height() {
        return span(top, bottom).add(EPSILON);
    }

    private static Tensor span(Tensor from, Tensor to) {
        return to.sub(from);
    }
}
