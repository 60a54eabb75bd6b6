package io.bifocal.models.layers;

import static io.bifocal.graph.Source.Parameter.Role.BIAS;
import static io.bifocal.graph.Source.Parameter.Role.WEIGHT;

import io.bifocal.graph.Init;
import io.bifocal.graph.Product;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A linear layer on channels, which on a map is a 1×1 convolution. Each initialiser is given the fan-in. */
public record Linear(IntFunction<Init> weight, @Nullable IntFunction<Init> bias) {
    /** As PyTorch starts it. */
    public static final Linear UNIFORM = new Linear(Init::fanIn, Init::fanIn);

    /** As VMamba starts it. */
    public static final Linear NORMAL = new Linear(_ -> Init.normal(0.02), _ -> Init.ZERO);

    public Linear withoutBias() {
        return new Linear(weight, null);
    }

    public Linear withBias(double value) {
        return new Linear(weight, _ -> Init.constant(value));
    }

    public Tensor apply(Scope scope, Tensor x, int channels) {
        Tensor w = scope.parameter("weight", WEIGHT, weight.apply(x.channels()), channels, x.channels());
        return bias == null
                ? x.apply(new Product.Linear(), w)
                : x.apply(new Product.Linear(), w, scope.parameter("bias", BIAS, bias.apply(x.channels()), channels));
    }
}
