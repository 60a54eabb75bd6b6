package io.bifocal.models.leafmamba;

import static io.bifocal.graph.Shape.BATCH;
import static io.bifocal.graph.Source.Parameter.Role.BIAS;
import static io.bifocal.graph.Source.Parameter.Role.WEIGHT;

import io.bifocal.graph.Filter;
import io.bifocal.graph.Init;
import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Linear;
import io.bifocal.models.layers.Sensor;
import io.bifocal.models.layers.Streams;

/** Cross-modal second-order pooling: where the two sensors agree. */
final class Csop {
    private static final int GRID = 8;
    private static final int TOKENS = GRID * GRID;
    private static final int FILTERS = 4;

    private Csop() {}

    /** For each sensor, a map [batch, height, width, 1] from 0 to 1. */
    static Streams<Tensor> similarity(LeafMambaConfig config, Scope scope, Streams<Tensor> features) {
        Streams<Tensor> tokens = features.map((sensor, x) -> {
            Tensor reduced = Linear.UNIFORM.apply(scope.at(sensor, "reduce"), x, config.width());
            return Filter.AVERAGE.apply(reduced, GRID, GRID).reshape(BATCH, TOKENS, config.width());
        });
        Streams<Tensor> cells = switch (config.similarity()) {
            case COVARIANCE -> byCovariance(config, scope, tokens);
            case COSINE -> byCosine(tokens);
        };
        return features.map((sensor, x) -> scope.probe(
                sensor.toString(),
                Filter.BILINEAR.apply(cells.get(sensor).reshape(BATCH, GRID, GRID, 1), x.height(), x.width())));
    }

    private static Streams<Tensor> byCovariance(LeafMambaConfig config, Scope scope, Streams<Tensor> tokens) {
        Streams<Tensor> centred = tokens.map((_, t) -> t.sub(t.mean(-1)));
        // Rows are the second sensor's tokens, and columns RGB's.
        Tensor covariance = centred.aux().matmul(centred.rgb().permute(0, 2, 1)).div(config.width() - 1);
        return tokens.map((sensor, _) -> {
            Tensor rows = sensor == Sensor.AUX ? covariance : covariance.permute(0, 2, 1);
            Tensor summary = switch (config.pool()) {
                case CONV -> filterRows(scope.at(sensor, "rows"), rows);
                case AVG -> rows.mean(-1).reshape(BATCH, TOKENS);
                case MAX -> rows.max(-1).reshape(BATCH, TOKENS);
            };
            return Linear.NORMAL.apply(scope.at(sensor, "fc"), summary, TOKENS).sigmoid();
        });
    }

    /** Each row has four filters of its own, as in GSoP-Net. */
    private static Tensor filterRows(Scope scope, Tensor rows) {
        Tensor weight = scope.parameter("weight", WEIGHT, Init.fanIn(TOKENS), TOKENS, FILTERS, TOKENS);
        Tensor bias = scope.parameter("bias", BIAS, Init.fanIn(TOKENS), TOKENS * FILTERS);
        return rows.reshape(BATCH, TOKENS, 1, TOKENS)
                .mul(weight)
                .sum(-1)
                .reshape(BATCH, TOKENS * FILTERS)
                .add(bias)
                .relu();
    }

    private static Streams<Tensor> byCosine(Streams<Tensor> tokens) {
        Streams<Tensor> unit =
                tokens.map((_, t) -> t.div(t.square().sum(-1).atLeast(1e-16).sqrt()));
        Tensor agreement = unit.reduce(Tensor::mul).sum(-1).add(1).div(2);
        return tokens.map((_, _) -> agreement);
    }
}
