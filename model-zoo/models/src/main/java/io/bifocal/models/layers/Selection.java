package io.bifocal.models.layers;

import static io.bifocal.graph.Source.Parameter.Role.BIAS;
import static io.bifocal.graph.Source.Parameter.Role.WEIGHT;

import io.bifocal.graph.Init;
import io.bifocal.graph.Product;
import io.bifocal.graph.Scan;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.graph.TokenOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/**
 * What a selective scan is about to read: the tokens u, and the step δ, the input matrix B and the output matrix C that
 * they select for each of four slots. Fusion modules exchange or gate these before they {@link #scan}.
 *
 * @param u [batch, height, width, E]
 * @param packed δ, B and C side by side: [batch, height, width, 4, rank + 2·states]
 */
public record Selection(Scope scope, Tensor u, Tensor packed, int rank, int states) {
    /** VMamba's four directions. */
    public static final List<TokenOrder> SS2D = directions(TokenOrder.rows(1), TokenOrder.columns(1));

    private static final int SLOTS = 4;

    /** The operands that can be exchanged or gated. X is the papers' name for u. */
    public enum Operand {
        X,
        B,
        C
    }

    /** Two orders, then the same two backwards. */
    public static List<TokenOrder> directions(TokenOrder first, TokenOrder second) {
        return List.of(first, second, first.reversed(), second.reversed());
    }

    /** {@code width} is the block's, before any expansion; it sets the rank of the step. */
    public static Selection of(Scope scope, Tensor u, int width, int states) {
        int rank = Math.ceilDiv(width, 16);
        int each = rank + 2 * states;
        Tensor weight = scope.parameter("x_proj_weight", WEIGHT, Init.fanIn(u.channels()), SLOTS, each, u.channels());
        Tensor packed = u.apply(new Product.Linear(), weight.reshape(SLOTS * each, u.channels()));
        return new Selection(scope, u, packed.reshape(u.shape().slice(0, 3).append(SLOTS, each)), rank, states);
    }

    /** Uses another selection's operand in place of this one's. */
    public Selection taking(Operand operand, Selection other) {
        return changing(
                operand, _ -> operand == Operand.X ? other.u : other.parts().get(position(operand)));
    }

    /** Multiplies an operand by a map [batch, height, width, 1]. */
    public Selection gated(Operand operand, Tensor gate) {
        return changing(
                operand,
                x -> x.mul(
                        operand == Operand.X ? gate : gate.reshape(gate.shape().append(1))));
    }

    /** The sum of the four scans, [batch, height, width, E]. */
    public Tensor scan(List<TokenOrder> orders) {
        int channels = u.channels();
        return u.apply(
                new Scan(orders),
                packed,
                scope.parameter("dt_projs_weight", WEIGHT, Init.fanIn(rank), SLOTS, channels, rank),
                scope.parameter("dt_projs_bias", BIAS, Selection::initialStep, SLOTS, channels),
                scope.parameter("A_logs", WEIGHT, (i, _) -> Math.log1p(i % states), SLOTS * channels, states),
                scope.parameter("Ds", WEIGHT, Init.ONE, SLOTS * channels));
    }

    /** The bias whose softplus is log-uniform from 0.001 to 0.1. */
    private static double initialStep(int unusedIndex, RandomGenerator random) {
        return Math.log(Math.expm1(Math.exp(random.nextDouble(Math.log(0.001), Math.log(0.1)))));
    }

    private Selection changing(Operand operand, UnaryOperator<Tensor> change) {
        if (operand == Operand.X) {
            return new Selection(scope, change.apply(u), packed, rank, states);
        }
        var parts = new ArrayList<>(parts());
        parts.set(position(operand), change.apply(parts.get(position(operand))));
        return new Selection(scope, u, Tensor.concat(-1, parts), rank, states);
    }

    private List<Tensor> parts() {
        return packed.split(List.of(rank, states, states));
    }

    private static int position(Operand operand) {
        return operand == Operand.B ? 1 : 2;
    }
}
