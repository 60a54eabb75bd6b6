package io.bifocal.graph;

import java.util.List;

/**
 * The selective scan of Mamba over a map, once per token order, summed. In slot k, from h = 0:
 *
 * <pre>
 * Δ = softplus(stepWeight[k]·δ + stepBias[k])
 * h[e, n] ← exp(−Δ[e]·exp(logDecay[k, e, n]))·h[e, n] + Δ[e]·B[n]·u[e]
 * y[e] = Σ C[n]·h[e, n] + skip[k, e]·u[e]
 * </pre>
 *
 * <p>Operands, for K orders, E channels, step rank R and state size N: u [batch, height, width, E]; the selection (δ,
 * B, C) [batch, height, width, K, R + 2N]; stepWeight [K, E, R]; stepBias [K, E]; logDecay [K·E, N]; skip [K·E].
 */
public record Scan(List<TokenOrder> orders) implements Op {
    public static final int OPERANDS = 6;

    /** For each slot, the pixel at each position of its sequence. */
    public int[][] table(int height, int width) {
        return orders.stream().map(order -> order.pixels(height, width)).toArray(int[][]::new);
    }

    @Override
    public Shape shape(List<Shape> operands) {
        Shape u = operands.getFirst();
        int slots = orders.size();
        int channels = u.get(3);
        int rank = operands.get(2).get(-1);
        int states = operands.get(4).get(-1);
        operands.get(1).expect(u.slice(0, 3).append(slots, rank + 2 * states), "selection");
        operands.get(2).expect(Shape.of(slots, channels, rank), "step weight");
        operands.get(3).expect(Shape.of(slots, channels), "step bias");
        operands.get(4).expect(Shape.of(slots * channels, states), "log decay");
        operands.get(5).expect(Shape.of(slots * channels), "skip weight");
        return u;
    }

    @Override
    public long macs(List<Shape> operands, Shape result) {
        return result.size()
                * orders.size()
                * (9L * operands.get(4).get(-1) + 1 + operands.get(2).get(-1));
    }
}
