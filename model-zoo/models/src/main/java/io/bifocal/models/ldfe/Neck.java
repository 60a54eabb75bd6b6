package io.bifocal.models.ldfe;

import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.ldfe.LdfeConfig.Backbone;
import java.util.List;

/** YOLOv8's path aggregation neck, with layers numbered as in its checkpoints. */
record Neck(Yolo.Csp block, int depth, int fine, int middle, int coarse) {
    static Neck of(LdfeConfig config) {
        var block = config.backbone() == Backbone.V5 ? Yolo.Csp.C3 : Yolo.Csp.C2F;
        return switch (config.size()) {
            case PAPER -> new Neck(block, 3, 256, 512, config.backbone() == Backbone.RESNET50 ? 1024 : 512);
            case STOCK -> new Neck(Yolo.Csp.C2F, 3, 256, 512, 512);
            case NANO -> new Neck(block, 1, 64, 128, 256);
        };
    }

    /** Takes and gives three levels, finest first. */
    List<Level> apply(Scope scope, List<Level> taps) {
        Level n = merge(scope.at(12), taps.get(2), taps.get(1), middle);
        Level o3 = merge(scope.at(15), n, taps.get(0), fine);
        Level o4 = merge(scope.at(18), halve(scope.at(16), o3), n, middle);
        Level o5 = merge(scope.at(21), halve(scope.at(19), o4), taps.get(2), coarse);
        return List.of(o3, o4, o5);
    }

    private Level merge(Scope scope, Level arriving, Level lateral, int channels) {
        Tensor joined = Tensor.concat(arriving.resizedTo(lateral), lateral.map());
        return new Level(block.apply(scope, joined, channels, depth, false), lateral.stride());
    }

    private static Level halve(Scope scope, Level level) {
        return new Level(Yolo.halve(scope, level.map(), level.map().channels()), 2 * level.stride());
    }
}
