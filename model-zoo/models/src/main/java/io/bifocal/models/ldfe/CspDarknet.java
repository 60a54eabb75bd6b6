package io.bifocal.models.ldfe;

import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Conv;
import java.util.List;

/**
 * The backbone of YOLOv8 or YOLOv5, with layers numbered as in their checkpoints.
 *
 * @param widths of stages 1 to 5
 * @param depths of stages 2 to 5
 */
record CspDarknet(Yolo.Csp block, List<Integer> widths, List<Integer> depths) implements Stages {
    @Override
    public Tensor apply(Scope scope, int stage, Tensor x) {
        int width = widths.get(stage - 1);
        if (stage == 1) {
            return Yolo.conv(
                    scope.at(0),
                    x,
                    width,
                    Conv.kernel(block == Yolo.Csp.C3 ? 6 : 3).stride(2));
        }
        Tensor halved = Yolo.halve(scope.at(2 * stage - 3), x, width);
        Tensor y = block.apply(scope.at(2 * stage - 2), halved, width, depths.get(stage - 2), true);
        return stage == 5 ? Yolo.sppf(scope.at(9), y) : y;
    }
}
