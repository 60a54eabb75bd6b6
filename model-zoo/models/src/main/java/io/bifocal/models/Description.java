package io.bifocal.models;

import static java.util.stream.Collectors.joining;

import io.bifocal.graph.Graph;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.graph.Tensor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;

/** A model's learned parameters and its multiply-accumulates for one pair, in all and by layer. */
public record Description(long parameters, long macs, List<Layer> layers) {
    public record Layer(String name, long parameters, long macs) {
        private Layer plus(Layer other) {
            return new Layer(name, parameters + other.parameters, macs + other.macs);
        }
    }

    static Description of(Graph graph) {
        var byName = new LinkedHashMap<String, Layer>();
        for (Tensor node : graph.nodes()) {
            boolean learned = node.op() instanceof Parameter parameter && parameter.role() != Parameter.Role.STATISTIC;
            var share = new Layer(stage(node.layer()), learned ? node.shape().size() : 0, node.macs());
            if (share.parameters + share.macs > 0) {
                byName.merge(share.name, share, Layer::plus);
            }
        }
        List<Layer> layers = List.copyOf(byName.values());
        Layer total = layers.stream().reduce(Layer::plus).orElseThrow();
        return new Description(total.parameters, total.macs, layers);
    }

    /** A path's first two names, and a third if that is the first number: {@code neck.12}, {@code rgb.layers.0}. */
    private static String stage(String path) {
        String[] names = path.split("\\.", -1);
        boolean numberedLater = names.length > 2 && !names[1].matches("\\d+") && names[2].matches("\\d+");
        return Arrays.stream(names).limit(numberedLater ? 3 : 2).collect(joining("."));
    }
}
