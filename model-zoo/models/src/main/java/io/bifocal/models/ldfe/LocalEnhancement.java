package io.bifocal.models.ldfe;

import static io.bifocal.graph.Shape.BATCH;
import static io.bifocal.models.layers.Layers.groupNorm;
import static io.bifocal.models.layers.Layers.residual;
import static io.bifocal.models.layers.Layers.squeezeExcite;

import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Conv;
import io.bifocal.models.layers.Linear;
import io.bifocal.models.layers.Streams;
import java.util.List;
import java.util.stream.IntStream;

/** LC²E: each sensor's details are normalised, then weighted by place, by channel and by what both sensors show. */
final class LocalEnhancement {
    private static final int QUARTERS = 4;

    /**
     * Details average to about zero, so channel attention starts from its biases: random ones could shut it for good.
     */
    private static final Linear OPEN_GATE = Linear.UNIFORM.withBias(1);

    private LocalEnhancement() {}

    static Streams<Tensor> apply(LdfeConfig config, Scope scope, Streams<Tensor> details) {
        Streams<Tensor> clean = config.localDenoise() ? details.map((_, l) -> normalise(config, l)) : details;
        Tensor shared = correlate(scope.at("shared"), softmaxFusion(clean.rgb(), clean.aux()));
        // Eqs. 10 and 11.
        return clean.map((sensor, n) -> {
            Tensor channels = squeezeExcite(scope.at(sensor, "channel"), n.mean(1, 2), OPEN_GATE);
            Tensor attention = spatialAttention(scope.at(sensor, "spatial"), n, channels);
            return residual(
                    scope.at(sensor), details.get(sensor), n.mul(attention).mul(shared));
        });
    }

    /** Eq. 9. */
    private static Tensor normalise(LdfeConfig config, Tensor l) {
        int axis = switch (config.l1Axis()) {
            case WIDTH -> 2;
            case CHANNEL -> 3;
        };
        Tensor norm = switch (config.l1Scale()) {
            case SUM -> l.abs().sum(axis);
            case MEAN -> l.abs().mean(axis);
        };
        // In bfloat16 a whole row can round to zero, and its gradient is then one over this.
        return l.div(norm.add(1e-4));
    }

    /** σ(a − b)·a + σ(b − a)·b, which is b + (a − b)·σ(a − b). */
    private static Tensor softmaxFusion(Tensor a, Tensor b) {
        return b.add(a.sub(b).silu());
    }

    private static Tensor correlate(Scope scope, Tensor fused) {
        Tensor x = Linear.UNIFORM.apply(scope.at(0), fused, fused.channels()).silu();
        x = Linear.UNIFORM.apply(scope.at(1), x, fused.channels()).silu();
        return Linear.UNIFORM.apply(scope.at(2), x, fused.channels());
    }

    /** SA ⊙ CA. The channel weights go into a profile first, while it is still small. */
    private static Tensor spatialAttention(Scope scope, Tensor n, Tensor channels) {
        return gate(scope, "rows", n.mean(2)).mul(channels).mul(gate(scope, "columns", n.mean(1)));
    }

    /** Filters each quarter of a profile's channels at a scale of its own. The two profiles share the filters. */
    private static Tensor gate(Scope scope, String name, Tensor profile) {
        List<Tensor> quarters = profile.reshape(BATCH, 1, profile.height() * profile.width(), profile.channels())
                .chunk(QUARTERS);
        List<Tensor> filtered = IntStream.range(0, QUARTERS)
                .mapToObj(i -> Conv.kernel(1, 3 + 2 * i).depthwise(scope.at(i), quarters.get(i)))
                .toList();
        return groupNorm(scope.at(name), Tensor.concat(-1, filtered), QUARTERS)
                .sigmoid()
                .reshape(profile.shape());
    }
}
