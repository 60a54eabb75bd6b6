package io.bifocal.models.ldfe;

import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;
import java.util.ArrayList;
import java.util.List;

/**
 * One point for each cell of each level, level by level and row by row.
 *
 * @param centres [anchors, 4]: x, y, x, y, in cells of the anchor's own level
 * @param strides [anchors, 1]: pixels per cell
 */
record Anchors(Tensor centres, Tensor strides) {
    static Anchors of(List<Level> levels) {
        record Cell(int column, int row, int stride) {}
        var cells = new ArrayList<Cell>();
        for (Level level : levels) {
            int width = level.map().width();
            for (int i = 0; i < level.map().height() * width; i++) {
                cells.add(new Cell(i % width, i / width, level.stride()));
            }
        }
        Graph graph = levels.getFirst().map().graph();
        return new Anchors(
                graph.constant(Array.generate(
                        Shape.of(cells.size(), 4),
                        i -> 0.5 + (i % 2 == 0 ? cells.get(i / 4).column : cells.get(i / 4).row))),
                graph.constant(Array.generate(Shape.of(cells.size(), 1), i -> cells.get(i).stride)));
    }

    /** From distances to the left, top, right and bottom to corners, both [batch, anchors, 4] in cells. */
    Tensor corners(Tensor distances) {
        return centres.add(distances.mul(outwards()));
    }

    /** The inverse of {@link #corners}. */
    Tensor distances(Tensor corners) {
        return corners.sub(centres).mul(outwards());
    }

    private Tensor outwards() {
        return centres.graph().constant(Array.vector(-1, -1, 1, 1));
    }
}
