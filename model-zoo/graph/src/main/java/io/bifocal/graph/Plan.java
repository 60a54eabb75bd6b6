package io.bifocal.graph;

import io.bifocal.graph.Source.Parameter;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a back end has to run: the values that some outputs depend on, and which of them carry a gradient. */
public final class Plan {
    private final Map<String, Tensor> outputs;
    private final @Nullable Tensor loss;
    private final List<Tensor> nodes;
    private final BitSet active = new BitSet();

    private Plan(Map<String, Tensor> outputs, @Nullable Tensor loss) {
        this.outputs = new TreeMap<>(outputs);
        this.loss = loss;
        Graph graph = outputs.values().iterator().next().graph();
        BitSet needed = ancestors(graph, outputs.values(), false);
        nodes = needed.stream().mapToObj(graph.nodes()::get).toList();
        if (loss != null) {
            BitSet reachesLoss = ancestors(graph, List.of(loss), true);
            for (Tensor node : nodes) {
                boolean varies = node.op() instanceof Parameter parameter
                        ? parameter.role() != Parameter.Role.STATISTIC && graph.trains(parameter.name())
                        : node.op().differentiable() && node.operands().stream().anyMatch(this::hasGradient);
                active.set(node.id(), varies && reachesLoss.get(node.id()));
            }
        }
    }

    public static Plan of(Map<String, Tensor> outputs) {
        return new Plan(outputs, null);
    }

    /** Also differentiates the named output, a scalar, with respect to every parameter that trains. */
    public static Plan differentiating(String loss, Map<String, Tensor> outputs) {
        Tensor scalar = outputs.get(loss);
        if (scalar == null || scalar.shape().rank() > 0) {
            throw new IllegalArgumentException(loss + " must be a scalar output, but is " + scalar);
        }
        return new Plan(outputs, scalar);
    }

    /** Sorted by name. */
    public Map<String, Tensor> outputs() {
        return outputs;
    }

    public @Nullable Tensor loss() {
        return loss;
    }

    /** Each after its operands. */
    public List<Tensor> nodes() {
        return nodes;
    }

    /** The sources of one kind, in the order of {@link #nodes}. */
    public <S extends Source> List<S> sources(Class<S> kind) {
        return nodes.stream()
                .map(Tensor::op)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** Whether the value lies on a differentiable path from a parameter that trains to the loss. */
    public boolean hasGradient(Tensor node) {
        return active.get(node.id());
    }

    /** The parameters that get a gradient. */
    public List<Parameter> trained() {
        return nodes.stream()
                .filter(node -> node.op() instanceof Parameter && hasGradient(node))
                .map(node -> (Parameter) node.op())
                .toList();
    }

    private static BitSet ancestors(Graph graph, Collection<Tensor> roots, boolean differentiableOnly) {
        var found = new BitSet();
        roots.forEach(root -> found.set(root.id()));
        for (Tensor node : graph.nodes().reversed()) {
            if (found.get(node.id()) && (!differentiableOnly || node.op().differentiable())) {
                node.operands().forEach(operand -> found.set(operand.id()));
            }
        }
        return found;
    }
}
