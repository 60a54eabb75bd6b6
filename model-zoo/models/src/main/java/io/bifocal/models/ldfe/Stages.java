package io.bifocal.models.ldfe;

import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import java.util.List;

/** A backbone of five stages, each of which halves the map. */
sealed interface Stages permits CspDarknet, ResNet {
    /** Stage 1 takes the image, from 0 to 1. */
    Tensor apply(Scope scope, int stage, Tensor x);

    static Stages of(LdfeConfig config) {
        var csp = config.backbone() == LdfeConfig.Backbone.V5 ? Yolo.Csp.C3 : Yolo.Csp.C2F;
        if (config.backbone() == LdfeConfig.Backbone.RESNET50) {
            return config.size() == LdfeConfig.Size.NANO
                    ? new ResNet(16, List.of(1, 1, 1, 1))
                    : new ResNet(64, List.of(3, 4, 6, 3));
        }
        return switch (config.size()) {
            case PAPER -> new CspDarknet(csp, List.of(64, 128, 256, 512, 512), List.of(3, 9, 9, 3));
            case STOCK ->
                csp == Yolo.Csp.C3
                        ? new CspDarknet(csp, List.of(64, 128, 256, 512, 1024), List.of(3, 6, 9, 3))
                        : new CspDarknet(csp, List.of(64, 128, 256, 512, 512), List.of(3, 6, 6, 3));
            case NANO -> new CspDarknet(csp, List.of(16, 32, 64, 128, 256), List.of(1, 2, 2, 1));
        };
    }
}
