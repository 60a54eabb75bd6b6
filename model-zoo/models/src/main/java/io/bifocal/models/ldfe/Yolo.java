package io.bifocal.models.ldfe;

import io.bifocal.graph.Reduction;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Conv;
import io.bifocal.models.layers.Layers;
import java.util.ArrayList;
import java.util.List;

/** The building blocks of YOLO networks, under their checkpoints' names. */
final class Yolo {
    /** A cross-stage partial block: half the channels pass through a chain of bottlenecks. */
    enum Csp {
        /** YOLOv8's, which keeps every bottleneck's output. */
        C2F,
        /** YOLOv5's, which keeps the last. */
        C3;

        Tensor apply(Scope scope, Tensor x, int channels, int depth, boolean shortcuts) {
            int half = channels / 2;
            var kept = new ArrayList<>(
                    conv(scope.at("cv1"), x, this == C2F ? channels : half, 1).chunk(this == C2F ? 2 : 1));
            for (int i = 0; i < depth; i++) {
                Scope bottleneck = scope.at("m", i);
                Tensor input = kept.getLast();
                Tensor y = conv(
                        bottleneck.at("cv2"), conv(bottleneck.at("cv1"), input, half, this == C2F ? 3 : 1), half, 3);
                kept.add(shortcuts ? input.add(y) : y);
            }
            return switch (this) {
                case C2F -> conv(scope.at("cv2"), Tensor.concat(-1, kept), channels, 1);
                case C3 ->
                    conv(
                            scope.at("cv3"),
                            Tensor.concat(kept.getLast(), conv(scope.at("cv2"), x, half, 1)),
                            channels,
                            1);
            };
        }
    }

    private Yolo() {}

    static Tensor conv(Scope scope, Tensor x, int channels, int kernel) {
        return conv(scope, x, channels, Conv.kernel(kernel));
    }

    static Tensor halve(Scope scope, Tensor x, int channels) {
        return conv(scope, x, channels, Conv.kernel(3).stride(2));
    }

    /** Convolution, batch norm, SiLU. */
    static Tensor conv(Scope scope, Tensor x, int channels, Conv conv) {
        return Layers.batchNorm(scope.at("bn"), conv.bias(false).apply(scope.at("conv"), x, channels), 1e-3, 0.03)
                .silu();
    }

    /** Spatial pyramid pooling, by chaining one small pool. */
    static Tensor sppf(Scope scope, Tensor x) {
        var pyramid = new ArrayList<>(List.of(conv(scope.at("cv1"), x, x.channels() / 2, 1)));
        for (int i = 0; i < 3; i++) {
            pyramid.add(pyramid.getLast().apply(new Reduction.MaxPool(5, 1)));
        }
        return conv(scope.at("cv2"), Tensor.concat(-1, pyramid), x.channels(), 1);
    }
}
