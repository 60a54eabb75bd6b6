package io.bifocal.graph;

import io.bifocal.graph.Source.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Records the operators that a model applies, each after its operands. */
public final class Graph {
    /** The names of {@link #noise} inputs start with this. */
    public static final String NOISE = "noise";

    private final List<Tensor> nodes = new ArrayList<>();
    private final Map<String, Tensor> parameters = new LinkedHashMap<>();
    private final Map<Array, Tensor> constants = new HashMap<>();
    private final Map<String, Tensor> probes = new LinkedHashMap<>();
    private final boolean training;
    private final List<String> frozen;
    private String layer = "input";
    private int noises;

    private Graph(boolean training, List<String> frozen) {
        this.training = training;
        this.frozen = frozen;
    }

    public static Graph forInference() {
        return new Graph(false, List.of());
    }

    /** The frozen layers, and all within them, behave as in inference and get no gradient. */
    public static Graph forTraining(List<String> frozen) {
        return new Graph(true, frozen);
    }

    public Scope root() {
        return new Scope(this, "");
    }

    public Tensor input(String name, Shape shape) {
        return apply(new Source.Input(name, shape, false));
    }

    public Tensor byteInput(String name, Shape shape) {
        return apply(new Source.Input(name, shape, true));
    }

    /** A new input of one number per image, [batch, 1, 1, 1], which the trainer draws uniformly from [0, 1). */
    public Tensor noise() {
        return input(NOISE + noises++, Shape.of(Shape.BATCH, 1, 1, 1));
    }

    public Tensor constant(Array array) {
        return constants.computeIfAbsent(array, _ -> apply(new Source.Constant(array)));
    }

    public List<Tensor> nodes() {
        return Collections.unmodifiableList(nodes);
    }

    /** In the order of first use. */
    public List<Parameter> parameters() {
        return parameters.values().stream().map(node -> (Parameter) node.op()).toList();
    }

    /** The inner values that the model has named, for inspection. */
    public Map<String, Tensor> probes() {
        return Collections.unmodifiableMap(probes);
    }

    /** Whether training changes the layer or parameter at this path. */
    public boolean trains(String path) {
        return training && frozen.stream().noneMatch(outer -> Scope.contains(outer, path));
    }

    public Tensor apply(Op op, Tensor... operands) {
        List<Tensor> inputs = List.of(operands);
        Shape shape;
        try {
            shape = op.shape(inputs.stream().map(Tensor::shape).toList());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("%s at or after %s: %s".formatted(op, layer, e.getMessage()), e);
        }
        var node = new Tensor(this, nodes.size(), layer, op, inputs, shape);
        nodes.add(node);
        return node;
    }

    /** A second request for the same name shares the first one's values. */
    Tensor parameter(String path, Parameter parameter) {
        layer = path;
        Tensor node = parameters.computeIfAbsent(parameter.name(), _ -> apply(parameter));
        node.shape().expect(parameter.shape(), "shared parameter " + parameter.name());
        return node;
    }

    void probe(String name, Tensor value) {
        probes.put(name, value);
    }
}
