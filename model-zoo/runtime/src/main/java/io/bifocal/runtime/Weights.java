package io.bifocal.runtime;

import static java.util.stream.Collectors.toMap;

import io.bifocal.data.BadInputException;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Source.Parameter;
import java.nio.file.Path;
import java.util.Map;

/** The values of a model's parameters, by name. */
public record Weights(Map<String, Array> arrays) {
    private static final Map<String, String> FORMAT = Map.of("bifocal.weights", "1");

    public static Weights initial(Graph graph, long seed) {
        return new Weights(Map.of()).completed(graph, seed);
    }

    /** Values for exactly the graph's parameters: these where they have one, and otherwise the initial value. */
    public Weights completed(Graph graph, long seed) {
        return new Weights(graph.parameters().parallelStream()
                .collect(toMap(Parameter::name, p -> arrays.containsKey(p.name()) ? get(p) : p.initialValue(seed))));
    }

    public static Weights read(Path file) {
        return new Weights(Safetensors.read(file).arrays());
    }

    public void write(Path file) {
        new Safetensors(arrays, FORMAT).write(file);
    }

    public Array get(Parameter parameter) {
        Array value = arrays.get(parameter.name());
        if (value == null || !value.shape().equals(parameter.shape())) {
            throw new BadInputException("These weights are for another model: it needs %s as %s, and they have %s."
                    .formatted(parameter.name(), parameter.shape(), value == null ? "none" : value.shape()));
        }
        return value;
    }
}
