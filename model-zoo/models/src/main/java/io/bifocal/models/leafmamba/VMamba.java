package io.bifocal.models.leafmamba;

import static io.bifocal.models.layers.Layers.dropPath;
import static io.bifocal.models.layers.Layers.layerNorm;
import static io.bifocal.models.layers.Layers.residual;

import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.graph.TokenOrder;
import io.bifocal.models.layers.Conv;
import io.bifocal.models.layers.Linear;
import io.bifocal.models.layers.Selection;
import java.util.List;

/** The parts of VMamba (variant s1l8: one state, no expansion, no gate), under its checkpoints' names. */
public final class VMamba {
    private static final Conv HALVING = Conv.kernel(3).stride(2);
    private static final Linear PROJECTION = Linear.NORMAL.withoutBias();

    private VMamba() {}

    /** Shrinks an image fourfold. */
    public static Tensor patchEmbed(Scope scope, Tensor image, int width) {
        Tensor x = layerNorm(scope.at(2), HALVING.apply(scope.at(0), image, width / 2))
                .gelu();
        return layerNorm(scope.at(7), HALVING.apply(scope.at(5), x, width));
    }

    /** Halves the map and doubles its channels. */
    public static Tensor downsample(Scope scope, Tensor x) {
        return layerNorm(scope.at(3), HALVING.apply(scope.at(1), x, 2 * x.channels()));
    }

    public static Tensor block(Scope scope, Tensor x, List<TokenOrder> orders, double dropPath) {
        Tensor mixed = residual(scope.at("op"), x, dropPath(scope, mix(select(scope, x), orders), dropPath));
        return residual(scope.at("mlp"), mixed, dropPath(scope, mlp(scope, mixed), dropPath));
    }

    /** The first half of a mixer: all that comes before the scan. */
    static Selection select(Scope scope, Tensor x) {
        Scope op = scope.at("op");
        Tensor projected = PROJECTION.apply(op.at("in_proj"), layerNorm(scope.at("norm"), x), x.channels());
        Tensor u =
                Conv.kernel(3).bias(false).depthwise(op.at("conv2d"), projected).silu();
        return Selection.of(op, u, x.channels(), 1);
    }

    /** The second half of a mixer. */
    static Tensor mix(Selection selection, List<TokenOrder> orders) {
        Scope op = selection.scope();
        Tensor y = layerNorm(op.at("out_norm"), selection.scan(orders));
        return PROJECTION.apply(op.at("out_proj"), y, y.channels());
    }

    static Tensor mlp(Scope scope, Tensor x) {
        Tensor hidden = Linear.NORMAL.apply(scope.at("mlp", "fc1"), layerNorm(scope.at("norm2"), x), 4 * x.channels());
        return Linear.NORMAL.apply(scope.at("mlp", "fc2"), hidden.gelu(), x.channels());
    }
}
