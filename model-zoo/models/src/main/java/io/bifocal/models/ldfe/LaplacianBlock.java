package io.bifocal.models.ldfe;

import static io.bifocal.models.layers.Layers.residual;

import io.bifocal.graph.Filter;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Streams;
import io.bifocal.models.ldfe.LdfeConfig.Fusion;
import java.util.function.UnaryOperator;

/** The LDFE block: splits each stream into a smooth part and details, fuses each kind, and adds them back. */
final class LaplacianBlock {
    private static final double[] GAUSSIAN = {1 / 16.0, 4 / 16.0, 6 / 16.0, 4 / 16.0, 1 / 16.0};

    /** GS of Eq. 1. */
    private static final Filter SMOOTH = (i, _, weights) -> {
        for (int tap = -2; tap <= 2; tap++) {
            weights[mirror(i + tap, weights.length)] += GAUSSIAN[tap + 2];
        }
    };

    /** Up(Down(·)) of Eq. 1: odd positions become zero, and smoothing at twice the gain fills them in again. */
    private static final Filter DOWN_UP = (i, length, weights) -> {
        SMOOTH.row(i, length, weights);
        for (int j = 0; j < length; j++) {
            weights[j] *= j % 2 == 0 ? 2 : 0;
        }
    };

    private LaplacianBlock() {}

    static Streams<Tensor> apply(LdfeConfig config, Scope scope, Streams<Tensor> features) {
        Streams<Tensor> smooth = features.map((_, f) -> SMOOTH.apply(f));
        Streams<Tensor> details = features.map((sensor, f) -> f.sub(DOWN_UP.apply(smooth.get(sensor))));
        Streams<Tensor> global =
                fuse(config.global(), smooth, g -> GlobalEnhancement.apply(config, scope.at("global"), g));
        Streams<Tensor> local =
                fuse(config.local(), details, l -> LocalEnhancement.apply(config, scope.at("local"), l));
        // Eqs. 2 and 5.
        return features.map(
                (sensor, f) -> residual(scope.at(sensor), f, global.get(sensor).add(local.get(sensor))));
    }

    private static Streams<Tensor> fuse(Fusion fusion, Streams<Tensor> parts, UnaryOperator<Streams<Tensor>> enhance) {
        return switch (fusion) {
            case ENHANCE -> enhance.apply(parts);
            case IDENTITY -> parts;
            case AVG -> both(parts, parts.reduce(Tensor::add).div(2));
            case L1 -> {
                Streams<Tensor> activity = parts.map((_, x) -> x.abs().sum(-1));
                Tensor weighted =
                        parts.map((sensor, x) -> x.mul(activity.get(sensor))).reduce(Tensor::add);
                yield both(parts, weighted.div(activity.reduce(Tensor::add).add(1e-8)));
            }
        };
    }

    private static Streams<Tensor> both(Streams<Tensor> parts, Tensor value) {
        return parts.map((_, _) -> value);
    }

    /** Reflects at the edges without repeating them. */
    private static int mirror(int position, int length) {
        int period = Math.max(2 * length - 2, 1);
        int folded = Math.floorMod(position, period);
        return Math.min(folded, period - folded);
    }
}
