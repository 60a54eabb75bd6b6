package io.bifocal.runtime.scan;

import io.bifocal.graph.Tensor;

/**
 * The dimensions of one {@link io.bifocal.graph.Scan}.
 *
 * @param orders for each slot, the pixel at each position of its sequence; each row is a permutation
 */
public record ScanSize(int batch, int channels, int rank, int states, int[][] orders) {
    /** Of a scan in a graph, for one image. */
    public static ScanSize of(Tensor scan, int[][] orders) {
        return new ScanSize(
                1,
                scan.channels(),
                scan.operands().get(2).channels(),
                scan.operands().get(4).channels(),
                orders);
    }

    public int slots() {
        return orders.length;
    }

    public int tokens() {
        return orders[0].length;
    }

    /** The length of one slot's (δ, B, C). */
    public int selection() {
        return rank + 2 * states;
    }

    /** Of one image's (δ, B, C) in float32. */
    public long selectionBytes() {
        return (long) tokens() * slots() * selection() * Float.BYTES;
    }

    public ScanSize withBatch(int images) {
        return new ScanSize(images, channels, rank, states, orders);
    }
}
