package io.bifocal.models.leafmamba;

import static io.bifocal.models.layers.Layers.squeezeExcite;

import io.bifocal.graph.Filter;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Conv;
import io.bifocal.models.layers.Linear;
import io.bifocal.models.layers.Selection;
import java.util.ArrayList;
import java.util.List;

/** A feature pyramid with a VMamba block and a CBAM at each level. */
final class Decoder {
    private Decoder() {}

    /** One map of logits [batch, height, width, 1] for each stage's fused features, finest first. */
    static List<Tensor> logits(Scope scope, List<Tensor> fused, int height, int width) {
        var logits = new ArrayList<Tensor>();
        Tensor coarser = null;
        for (int stage = fused.size() - 1; stage >= 0; stage--) {
            Scope level = scope.at(stage);
            Tensor x = fused.get(stage);
            if (coarser != null) {
                Tensor narrowed = Linear.NORMAL.apply(level.at("reduce"), coarser, x.channels());
                x = x.add(Filter.BILINEAR.apply(narrowed, x.height(), x.width()));
            }
            coarser = cbam(level.at("cbam"), VMamba.block(level.at("block"), x, Selection.SS2D, 0));
            logits.addFirst(Filter.BILINEAR.apply(Linear.NORMAL.apply(level.at("head"), coarser, 1), height, width));
        }
        return logits;
    }

    /** Attention over channels, then over pixels. */
    private static Tensor cbam(Scope scope, Tensor x) {
        Linear linear = Linear.NORMAL.withoutBias();
        Tensor channels = squeezeExcite(scope, x.mean(1, 2), linear).add(squeezeExcite(scope, x.max(1, 2), linear));
        Tensor y = x.mul(channels.sigmoid());
        Tensor pixels = Conv.kernel(7).bias(false).apply(scope.at("spatial"), Tensor.concat(y.mean(-1), y.max(-1)), 1);
        return y.mul(pixels.sigmoid());
    }
}
