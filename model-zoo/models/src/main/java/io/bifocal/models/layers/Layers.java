package io.bifocal.models.layers;

import static io.bifocal.graph.Source.Parameter.Role.BIAS;
import static io.bifocal.graph.Source.Parameter.Role.SCALE;
import static io.bifocal.graph.Source.Parameter.Role.STATISTIC;

import io.bifocal.graph.Array;
import io.bifocal.graph.Init;
import io.bifocal.graph.Norm;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;

/** Normalisations and other small steps. Parameters have PyTorch's names. */
public final class Layers {
    private static final double EPSILON = 1e-5;

    private Layers() {}

    public static Tensor layerNorm(Scope scope, Tensor x) {
        return layerNorm(scope, x, EPSILON);
    }

    public static Tensor layerNorm(Scope scope, Tensor x, double epsilon) {
        return x.apply(new Norm.LayerNorm(epsilon), scale(scope, x), shift(scope, x));
    }

    public static Tensor batchNorm(Scope scope, Tensor x, double epsilon, double momentum) {
        return x.apply(
                new Norm.BatchNorm(epsilon, momentum, scope.training()),
                scale(scope, x),
                shift(scope, x),
                scope.parameter("running_mean", STATISTIC, Init.ZERO, x.channels()),
                scope.parameter("running_var", STATISTIC, Init.ONE, x.channels()));
    }

    public static Tensor groupNorm(Scope scope, Tensor x, int groups) {
        Tensor grouped = x.reshape(Shape.BATCH, x.height() * x.width(), groups, x.channels() / groups);
        Tensor centred = grouped.sub(grouped.mean(1, 3));
        Tensor standard = centred.div(centred.square().mean(1, 3).add(EPSILON).sqrt());
        return standard.reshape(x.shape()).mul(scale(scope, x)).add(shift(scope, x));
    }

    /** x + branch, with probes on the branch and the sum so that the branch's share can be measured. */
    public static Tensor residual(Scope scope, Tensor x, Tensor branch) {
        return scope.probe("sum", x.add(scope.probe("branch", branch)));
    }

    /** In training, drops a residual branch for each image with this probability. */
    public static Tensor dropPath(Scope scope, Tensor branch, double probability) {
        return scope.training() && probability > 0
                ? branch.mul(scope.graph().noise().greater(probability).div(1 - probability))
                : branch;
    }

    /** Standardises an image in [0, 1] as ImageNet's pretrained weights expect. */
    public static Tensor imageNetNormalise(Tensor image) {
        return image.sub(image.graph().constant(Array.vector(0.485f, 0.456f, 0.406f)))
                .div(image.graph().constant(Array.vector(0.229f, 0.224f, 0.225f)));
    }

    /** The channel attention of both papers before any gate: Linear to a sixteenth, ReLU, and Linear back. */
    public static Tensor squeezeExcite(Scope scope, Tensor pooled, Linear linear) {
        // In a narrow model, fewer than four units are too often all dead from the start.
        Tensor hidden = linear.apply(scope.at("fc1"), pooled, Math.max(pooled.channels() / 16, 4));
        return linear.apply(scope.at("fc2"), hidden.relu(), pooled.channels());
    }

    /** Binary cross-entropy of each logit. */
    public static Tensor crossEntropy(Tensor logits, Tensor target) {
        return logits.softplus().sub(logits.mul(target));
    }

    private static Tensor scale(Scope scope, Tensor x) {
        return scope.parameter("weight", SCALE, Init.ONE, x.channels());
    }

    private static Tensor shift(Scope scope, Tensor x) {
        return scope.parameter("bias", BIAS, Init.ZERO, x.channels());
    }
}
