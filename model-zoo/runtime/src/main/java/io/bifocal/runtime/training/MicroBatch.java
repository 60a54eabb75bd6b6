package io.bifocal.runtime.training;

import io.bifocal.data.BadInputException;
import io.bifocal.graph.Layout;
import io.bifocal.graph.Plan;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Recipe;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How many of a batch's images go through the network at once. The estimate comes from the graph and the device's total
 * memory, never from what is free, so that a run repeats on the same kind of device.
 */
final class MicroBatch {
    /** What the other programs and the libraries' workspaces leave. */
    private static final double USABLE = 0.8;

    /** Each value, its gradient, two moments, its average, and the copies that a checkpoint makes. */
    private static final int COPIES_OF_PARAMETERS = 8;

    /** Measured peaks are up to a tenth over the sum of the activations. */
    private static final double MARGIN = 1.2;

    private MicroBatch() {}

    static int choose(Recipe recipe, Plan plan, long deviceBytes) {
        if (recipe.microBatch() > 0) {
            return Math.min(recipe.microBatch(), recipe.batchSize());
        }
        double fixed = (double) COPIES_OF_PARAMETERS
                * Float.BYTES
                * plan.sources(Source.Parameter.class).stream()
                        .mapToLong(parameter -> parameter.shape().size())
                        .sum();
        double perImage = MARGIN
                * Float.BYTES
                * plan.nodes().stream()
                        .filter(node -> plan.hasGradient(node) && holdsImages(node))
                        .mapToLong(node -> node.shape().size())
                        .sum();
        if (fixed + perImage > deviceBytes) {
            throw new BadInputException(
                    "Training on one image at a time needs about %.1f GB, and the device has %.1f GB. Lower training.imageSize, or use a smaller preset."
                            .formatted((fixed + perImage) / 1e9, deviceBytes / 1e9));
        }
        return Math.clamp((long) ((USABLE * deviceBytes - fixed) / perImage), 1, recipe.batchSize());
    }

    /** As few parts as will do, of sizes that differ by one at most. */
    static List<int[]> split(int[] indices, int most) {
        int parts = Math.ceilDiv(indices.length, most);
        return IntStream.range(0, parts)
                .mapToObj(part ->
                        Arrays.copyOfRange(indices, part * indices.length / parts, (part + 1) * indices.length / parts))
                .toList();
    }

    private static boolean holdsImages(Tensor node) {
        boolean view = node.op() instanceof Layout && !(node.op() instanceof Layout.Concat);
        return !view && node.shape().lengths().contains(Shape.BATCH);
    }
}
