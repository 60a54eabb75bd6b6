package io.bifocal.runtime.torch;

import static io.bifocal.runtime.torch.TorchOps.call;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.bifocal.graph.Plan;
import io.bifocal.graph.Product;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.graph.Tensor;
import io.bifocal.models.Recipe;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Prints Muon's update (Jordan et al., 2024): a layer's weights move along their momentum with all its singular values
 * set to about one, so that weak directions learn as fast as strong ones.
 */
final class Muon {
    /** Each iteration maps a singular value s to As + Bs³ + Cs⁵. */
    private static final double A = 3.4445;

    private static final double B = -4.7750;
    private static final double C = 2.0315;
    private static final int ITERATIONS = 5;

    /** The root mean square of an update. It is about Adam's, so that one rate serves both (Liu et al., 2025). */
    private static final double STEP = 0.2;

    private Muon() {}

    /** The trained weights of layers that mix all their channels, grouped by shape. */
    static List<List<Parameter>> matrices(Plan plan) {
        return List.copyOf(plan.nodes().stream()
                .filter(Muon::mixesChannels)
                .map(layer -> layer.operands().get(1))
                .filter(weight -> weight.op() instanceof Parameter && plan.hasGradient(weight))
                .map(weight -> (Parameter) weight.op())
                .distinct()
                .collect(groupingBy(Parameter::shape, LinkedHashMap::new, toList()))
                .values());
    }

    /** The last three arguments name lists of tensors that all have the given shape. */
    static void printUpdate(
            Method script, Recipe.Optimizer settings, Shape shape, String weights, String gradients, String momenta) {
        long rows = shape.get(0);
        long columns = shape.size() / rows;
        script.inPlace("_foreach_div_", gradients, "excess");
        script.inPlace("_foreach_lerp_", momenta, gradients, Double.toString(1 - settings.momentum()));
        script.line("ahead = " + call("lerp", call("stack", gradients), call("stack", momenta), settings.momentum()));
        script.line("x = " + call("flatten", "ahead", 2));
        // The work grows with the square of the rows.
        String turn = "x = " + call("transpose", "x", 1, rows > columns ? 2 : 1);
        script.line(turn);
        printOrthogonalisation(script);
        script.line(turn);
        script.inPlace("_foreach_mul_", weights, call("sub", 1.0, call("mul", "float(rate)", settings.weightDecay())));
        script.inPlace(
                "_foreach_add_",
                weights,
                call("unbind", call("reshape_as", "x", "ahead")),
                "alpha=" + call("mul", "float(rate)", -STEP * Math.sqrt((double) Math.max(rows, columns))));
    }

    /**
     * An iteration is x ← Fx, where F is a polynomial in xxᵀ. A convolution's x is far wider than it is high, so the
     * iterations follow only xxᵀ and the product of the Fs.
     */
    private static void printOrthogonalisation(Method script) {
        script.line(
                "x = " + call("div", "x", call("add", call("linalg_vector_norm", "x", 2, "[1, 2]", "True"), 1e-12)));
        script.line("gram = " + call("bmm", "x", call("transpose", "x", 1, 2)));
        script.line("unit = " + call("diag_embed", call("ones_like", call("select", "gram", 2, 0))));
        for (int i = 0; i < ITERATIONS; i++) {
            if (i > 0) {
                script.line("gram = " + call("bmm", call("bmm", "factor", "gram"), "factor"));
            }
            String higher = call("baddbmm", "gram", "gram", "gram", "beta=" + B, "alpha=" + C);
            script.line("factor = " + call("add", higher, "unit", "alpha=" + A));
            script.line("product = " + (i == 0 ? "factor" : call("bmm", "factor", "product")));
        }
        script.line("x = " + call("bmm", "product", "x"));
    }

    private static boolean mixesChannels(Tensor layer) {
        return layer.op() instanceof Product.Linear || (layer.op() instanceof Product.Conv conv && conv.groups() == 1);
    }
}
