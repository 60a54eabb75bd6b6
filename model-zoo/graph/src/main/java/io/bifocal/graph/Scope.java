package io.bifocal.graph;

import io.bifocal.graph.Source.Parameter;
import io.bifocal.graph.Source.Parameter.Role;

/** A layer's place in a model, such as {@code rgb.layers.0}. It names the layer's parameters. */
public record Scope(Graph graph, String path) {
    /** Whether {@code path} is {@code outer} or lies within it. */
    public static boolean contains(String outer, String path) {
        return (path + ".").startsWith(outer + ".");
    }

    public Scope at(Object... names) {
        Scope inner = this;
        for (Object name : names) {
            inner = new Scope(graph, inner.name(name.toString()));
        }
        return inner;
    }

    public boolean training() {
        return graph.trains(path);
    }

    public Tensor parameter(String name, Role role, Init init, int... shape) {
        return graph.parameter(path, new Parameter(name(name), Shape.of(shape), role, init));
    }

    /** Names a value so that it can be inspected, and returns it. */
    public Tensor probe(String name, Tensor value) {
        graph.probe(name(name), value);
        return value;
    }

    private String name(String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
