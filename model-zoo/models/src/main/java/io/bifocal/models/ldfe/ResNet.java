package io.bifocal.models.ldfe;

import io.bifocal.graph.Reduction;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Conv;
import io.bifocal.models.layers.Layers;
import java.util.List;

/**
 * A bottleneck ResNet, under torchvision's names.
 *
 * @param width the stem's channels
 * @param depths the bottlenecks of stages 2 to 5
 */
record ResNet(int width, List<Integer> depths) implements Stages {
    @Override
    public Tensor apply(Scope scope, int stage, Tensor input) {
        if (stage == 1) {
            return numbered(scope, 1, Conv.kernel(7).stride(2), Layers.imageNetNormalise(input), width)
                    .relu();
        }
        Tensor x = stage == 2 ? input.apply(new Reduction.MaxPool(3, 2)) : input;
        for (int i = 0; i < depths.get(stage - 2); i++) {
            int stride = i == 0 && stage > 2 ? 2 : 1;
            x = bottleneck(scope.at("layer" + (stage - 1), i), x, width << (stage - 2), stride);
        }
        return x;
    }

    private static Tensor bottleneck(Scope scope, Tensor x, int inner, int stride) {
        Tensor y = numbered(scope, 1, Conv.kernel(1), x, inner).relu();
        y = numbered(scope, 2, Conv.kernel(3).stride(stride), y, inner).relu();
        y = numbered(scope, 3, Conv.kernel(1), y, 4 * inner);
        Tensor shortcut = x.shape().equals(y.shape())
                ? x
                : convNorm(
                        scope.at("downsample", 0),
                        scope.at("downsample", 1),
                        Conv.kernel(1).stride(stride),
                        x,
                        4 * inner);
        return y.add(shortcut).relu();
    }

    private static Tensor numbered(Scope scope, int number, Conv conv, Tensor x, int channels) {
        return convNorm(scope.at("conv" + number), scope.at("bn" + number), conv, x, channels);
    }

    private static Tensor convNorm(Scope weights, Scope norm, Conv conv, Tensor x, int channels) {
        return Layers.batchNorm(norm, conv.bias(false).apply(weights, x, channels), 1e-5, 0.1);
    }
}
