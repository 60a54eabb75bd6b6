package io.bifocal.models.leafmamba;

import static io.bifocal.models.layers.Layers.residual;

import io.bifocal.graph.Scope;
import io.bifocal.graph.Tensor;
import io.bifocal.models.layers.Linear;
import io.bifocal.models.layers.Selection;
import io.bifocal.models.layers.Selection.Operand;
import io.bifocal.models.layers.Streams;

/** The adaptive fusion module (AFM) of one stage. */
record AdaptiveFusion(LeafMambaConfig config, Scope scope) {
    /** Selective interaction (SIM): each stream reads its state through the other's C, most where the two differ. */
    Streams<Tensor> interact(Streams<Tensor> features) {
        if (!config.sim() || !features.paired()) {
            return features;
        }
        Scope sim = scope.at("sim");
        Streams<Selection> own = select(sim, features);
        Streams<Selection> crossed = own.map((sensor, s) -> s.taking(config.swap(), own.get(sensor.other())));
        if (config.csop()) {
            Streams<Tensor> similarity = Csop.similarity(config, sim.at("csop"), features);
            crossed = crossed.map(
                    (sensor, s) -> s.gated(Operand.C, similarity.get(sensor).complement()));
        }
        return addScans(sim, features, crossed);
    }

    /** Selective enhancement (SEM): each stream is strengthened where the two agree, and then they merge. */
    Tensor fuse(Streams<Tensor> features) {
        if (!config.sem() || !features.paired()) {
            return features.reduce(Tensor::add);
        }
        Scope sem = scope.at("sem");
        Streams<Selection> own = select(sem, features);
        if (config.csop()) {
            Streams<Tensor> similarity = Csop.similarity(config, sem.at("csop"), features);
            own = own.map((sensor, s) -> s.gated(config.weight(), similarity.get(sensor)));
        }
        Streams<Tensor> enhanced = addScans(sem, features, own);
        Tensor merged = switch (config.merge()) {
            case CONCAT ->
                Linear.NORMAL.apply(
                        sem.at("merge"),
                        enhanced.reduce(Tensor::concat),
                        enhanced.rgb().channels());
            case ADD -> enhanced.reduce(Tensor::add);
        };
        return residual(sem.at("mlp"), merged, VMamba.mlp(sem, merged));
    }

    private static Streams<Selection> select(Scope module, Streams<Tensor> features) {
        return features.map((sensor, x) -> VMamba.select(module.at(sensor), x));
    }

    private static Streams<Tensor> addScans(Scope module, Streams<Tensor> features, Streams<Selection> selections) {
        return features.map(
                (sensor, x) -> residual(module.at(sensor), x, VMamba.mix(selections.get(sensor), Selection.SS2D)));
    }
}
