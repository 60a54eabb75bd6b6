package io.bifocal.models.ldfe;

import io.bifocal.graph.Filter;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.ldfe.LdfeConfig.Backbone;
import java.util.List;

/** YOLOv8's path aggregation neck, with layers numbered as in its checkpoints. Widths are for strides 8, 16 and 32. */
record Neck(Yolo.Csp block, int depth, int fine, int middle, int coarse) {
    static Neck of(LdfeConfig config) {
        var block = config.backbone() == Backbone.V5 ? Yolo.Csp.C3 : Yolo.Csp.C2F;
        return switch (config.size()) {
            case PAPER -> new Neck(block, 3, 256, 512, config.backbone() == Backbone.RESNET50 ? 1024 : 512);
            case STOCK -> new Neck(Yolo.Csp.C2F, 3, 256, 512, 512);
            case NANO -> new Neck(block, 1, 64, 128, 256);
        };
    }

    /** Takes and gives maps at strides 8, 16 and 32. */
    List<Tensor> apply(Scope scope, Tensor t3, Tensor t4, Tensor t5) {
        Tensor n = merge(scope.at(12), Filter.DOUBLE.apply(t5, t4.height(), t4.width()), t4, middle);
        Tensor o3 = merge(scope.at(15), Filter.DOUBLE.apply(n, t3.height(), t3.width()), t3, fine);
        Tensor o4 = merge(scope.at(18), Yolo.halve(scope.at(16), o3, fine), n, middle);
        Tensor o5 = merge(scope.at(21), Yolo.halve(scope.at(19), o4, middle), t5, coarse);
        return List.of(o3, o4, o5);
    }

    private Tensor merge(Scope scope, Tensor resized, Tensor lateral, int channels) {
        return block.apply(scope, Tensor.concat(resized, lateral), channels, depth, false);
    }
}
