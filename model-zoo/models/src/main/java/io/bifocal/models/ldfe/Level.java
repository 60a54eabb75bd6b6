package io.bifocal.models.ldfe;

import io.bifocal.graph.Filter;
import io.bifocal.graph.Tensor;

/** A map, and how many of the image's pixels each of its cells spans. */
record Level(Tensor map, int stride) {
    /** Averages each 2×2 block of cells. */
    Level pooled() {
        return new Level(
                Filter.HALVE.apply(map, Math.ceilDiv(map.height(), 2), Math.ceilDiv(map.width(), 2)), 2 * stride);
    }

    /** This map at another level's size, by repeating cells or pooling them. */
    Tensor resizedTo(Level other) {
        if (stride > other.stride) {
            return Filter.repeat(stride / other.stride).apply(map, other.map.height(), other.map.width());
        }
        return stride == other.stride ? map : pooled().resizedTo(other);
    }
}
