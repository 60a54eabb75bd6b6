package io.bifocal.models.layers;

import static io.bifocal.graph.Source.Parameter.Role.BIAS;
import static io.bifocal.graph.Source.Parameter.Role.WEIGHT;

import io.bifocal.graph.Init;
import io.bifocal.graph.Product;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;

/** A convolution, padded with zeros so that at stride 1 an odd kernel keeps the map's size. */
public record Conv(int rows, int columns, int stride, int groups, boolean bias) {
    public static Conv kernel(int side) {
        return kernel(side, side);
    }

    public static Conv kernel(int rows, int columns) {
        return new Conv(rows, columns, 1, 1, true);
    }

    public Conv stride(int step) {
        return new Conv(rows, columns, step, groups, bias);
    }

    public Conv groups(int count) {
        return new Conv(rows, columns, stride, count, bias);
    }

    public Conv bias(boolean present) {
        return new Conv(rows, columns, stride, groups, present);
    }

    /** Filters each channel alone. */
    public Tensor depthwise(Scope scope, Tensor x) {
        return groups(x.channels()).apply(scope, x, x.channels());
    }

    public Tensor apply(Scope scope, Tensor x, int channels) {
        var op = new Product.Conv(stride, (rows - 1) / 2, (columns - 1) / 2, groups);
        Init init = Init.fanIn(x.channels() / groups * rows * columns);
        Tensor weight = scope.parameter("weight", WEIGHT, init, channels, x.channels() / groups, rows, columns);
        return bias ? x.apply(op, weight, scope.parameter("bias", BIAS, init, channels)) : x.apply(op, weight);
    }
}
