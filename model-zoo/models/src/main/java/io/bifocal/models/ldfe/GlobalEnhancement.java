package io.bifocal.models.ldfe;

import static io.bifocal.graph.Shape.BATCH;
import static io.bifocal.models.layers.Layers.layerNorm;
import static io.bifocal.models.layers.Layers.residual;

import io.bifocal.graph.Product;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Conv;
import io.bifocal.models.layers.Linear;
import io.bifocal.models.layers.Selection;
import io.bifocal.models.layers.Streams;
import io.bifocal.models.ldfe.LdfeConfig.Mixer;
import io.bifocal.models.ldfe.LdfeConfig.Size;
import java.util.List;

/** GS²E: each sensor's smooth part is denoised by the other's, then mixed across the whole map. */
public final class GlobalEnhancement {
    private static final int GROUPS = 8;
    private static final int HEADS = 8;

    private GlobalEnhancement() {}

    static Streams<Tensor> apply(LdfeConfig config, Scope scope, Streams<Tensor> smooth) {
        Streams<Tensor> g = config.swap() ? swapChannels(smooth) : smooth;
        return g.map((sensor, own) -> {
            Scope stream = scope.at(sensor);
            // Eq. 8.
            Tensor x = config.globalDenoise()
                    ? main(stream.at("main"), own).mul(auxiliary(stream.at("gate"), g.get(sensor.other())))
                    : own;
            return residual(
                    stream,
                    x,
                    mixer(stream.at("op"), layerNorm(stream.at("norm"), x, 1e-6), config.mixer(), config.size()));
        });
    }

    /** Mamba's gated mixer on a map. */
    public static Tensor mixer(Scope scope, Tensor x, Mixer kind, Size size) {
        int inner = size == Size.NANO ? x.channels() : 2 * x.channels();
        int states = size == Size.NANO ? 1 : 16;
        Linear projection = Linear.UNIFORM.withoutBias();
        List<Tensor> xz = projection.apply(scope.at("in_proj"), x, 2 * inner).chunk(2);
        Tensor u = Conv.kernel(3).depthwise(scope.at("conv2d"), xz.getFirst()).silu();
        Tensor y = switch (kind) {
            case SCAN -> Selection.of(scope, u, x.channels(), states).scan(Selection.SS2D);
            case ATTENTION -> selfAttention(scope, u);
        };
        Tensor gated = layerNorm(scope.at("out_norm"), y).mul(xz.getLast().silu());
        return projection.apply(scope.at("out_proj"), gated, x.channels());
    }

    /** Eq. 6: the second and fourth quarters change sides. */
    private static Streams<Tensor> swapChannels(Streams<Tensor> smooth) {
        Streams<List<Tensor>> quarters = smooth.map((_, g) -> g.chunk(4));
        return quarters.map((sensor, own) -> {
            List<Tensor> other = quarters.get(sensor.other());
            return Tensor.concat(own.get(0), other.get(1), own.get(2), other.get(3));
        });
    }

    private static Tensor main(Scope scope, Tensor g) {
        int channels = g.channels();
        Tensor x = Linear.UNIFORM.apply(scope.at("conv"), layerNorm(scope.at("norm"), g), channels);
        Tensor grouped = Conv.kernel(1).groups(GROUPS).apply(scope.at("grouped"), x, channels);
        return grouped.reshape(BATCH, g.height() * g.width(), GROUPS, channels / GROUPS)
                .permute(0, 1, 3, 2)
                .reshape(g.shape());
    }

    private static Tensor auxiliary(Scope scope, Tensor g) {
        Tensor x = Conv.kernel(3).depthwise(scope.at("depthwise"), layerNorm(scope.at("norm"), g));
        return Linear.UNIFORM.apply(scope.at("pointwise"), x, g.channels()).silu();
    }

    private static Tensor selfAttention(Scope scope, Tensor u) {
        List<Tensor> qkv = Linear.UNIFORM.apply(scope.at("qkv"), u, 3 * u.channels()).chunk(3).stream()
                .map(x -> x.reshape(BATCH, u.height() * u.width(), HEADS, u.channels() / HEADS)
                        .permute(0, 2, 1, 3))
                .toList();
        Tensor heads = qkv.getFirst().apply(new Product.Attention(), qkv.get(1), qkv.get(2));
        return Linear.UNIFORM.apply(scope.at("proj"), heads.permute(0, 2, 1, 3).reshape(u.shape()), u.channels());
    }
}
