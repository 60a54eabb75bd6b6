package io.bifocal.runtime.weights;

import static java.util.stream.Collectors.toSet;

import io.bifocal.data.BadInputException;
import io.bifocal.graph.Array;
import io.bifocal.graph.Graph;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Source.Parameter;
import io.bifocal.models.Model;
import io.bifocal.models.Pretrained;
import io.bifocal.models.Recipe;
import io.bifocal.runtime.StoredTensor;
import io.bifocal.runtime.Weights;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Pairs a model's parameters with a file's tensors, by Bifocal's own names or by the public checkpoints'. */
final class Matching {
    /** What DataParallel and torch.compile put before every name. */
    private static final String WRAPPERS = "^(module\\.|_orig_mod\\.){1,2}";

    private record Pair(Parameter parameter, String source, StoredTensor tensor) {
        String mismatch() {
            return "%s is %s, but the model needs %s".formatted(source, tensor.shape(), parameter.shape());
        }
    }

    private final Model model;
    private final Pretrained pretrained;
    private final Map<String, StoredTensor> tensors = new LinkedHashMap<>();

    Matching(Model model, Map<String, StoredTensor> file) {
        this.model = model;
        pretrained = model.pretrained();
        file.forEach((name, tensor) -> tensors.put(name.replaceFirst(WRAPPERS, ""), tensor));
        tensors.keySet().removeIf(name -> name.endsWith(".num_batches_tracked"));
    }

    WeightImport load() {
        var graph = Graph.forInference();
        model.forward(graph, Recipe.MIN_IMAGE_SIZE, Recipe.MIN_IMAGE_SIZE);
        List<Pair> pairs =
                graph.parameters().stream().flatMap(p -> pair(p).stream()).toList();
        Set<String> unfit =
                pairs.stream().filter(pair -> !fits(pair)).map(this::layer).collect(toSet());
        refuseAnotherModel(pairs, unfit);

        var arrays = new LinkedHashMap<String, Array>();
        var skipped = new LinkedHashMap<String, String>();
        tensors.keySet().forEach(name -> skipped.put(name, name + " has no place in the model"));
        for (Pair pair : pairs) {
            if (unfit.contains(layer(pair))) {
                skipped.put(pair.source, fits(pair) ? pair.source + " is in a layer that differs" : pair.mismatch());
            } else {
                arrays.put(pair.parameter.name(), values(pair));
                skipped.remove(pair.source);
            }
        }
        return new WeightImport(
                new Weights(arrays),
                List.copyOf(arrays.keySet()),
                List.copyOf(skipped.values()),
                graph.parameters().stream()
                        .map(Parameter::name)
                        .filter(name -> !arrays.containsKey(name))
                        .toList());
    }

    private Optional<Pair> pair(Parameter parameter) {
        return Stream.concat(Stream.of(parameter.name()), pretrained.names(parameter.name()).stream())
                .flatMap(name -> Stream.ofNullable(tensors.get(name)).map(tensor -> new Pair(parameter, name, tensor)))
                .findFirst();
    }

    /** Where the very first layer differs, the few tensors that fit do so by chance. */
    private void refuseAnotherModel(List<Pair> pairs, Set<String> unfit) {
        String problem;
        if (pairs.isEmpty()) {
            problem = tensors.isEmpty()
                    ? "it holds no tensors"
                    : "none of its tensors, such as %s, has a place there"
                            .formatted(tensors.keySet().iterator().next());
        } else if (unfit.contains(layer(pairs.getFirst()))) {
            problem = pairs.stream()
                    .filter(pair -> !fits(pair))
                    .findFirst()
                    .orElseThrow()
                    .mismatch();
        } else {
            return;
        }
        throw new BadInputException(
                "The weights file does not suit %s with preset %s: %s. Choose a file for this backbone and size."
                        .formatted(model.name(), model.preset(), problem));
    }

    private String layer(Pair pair) {
        return pretrained.layer(pair.parameter.name());
    }

    private boolean fits(Pair pair) {
        Shape given = trimmed(pair.tensor.shape());
        Shape needed = trimmed(pair.parameter.shape());
        return given.equals(needed)
                || (pretrained.widens(pair.parameter.name())
                        && given.rank() == 2
                        && given.get(0) == needed.get(0)
                        && 0 < given.get(1)
                        && given.get(1) < needed.get(1));
    }

    /** Without trailing axes of length one, a 1×1 convolution's weight has a linear layer's shape. */
    private static Shape trimmed(Shape shape) {
        int rank = shape.rank();
        while (rank > 0 && shape.get(rank - 1) == 1) {
            rank--;
        }
        return shape.slice(0, rank);
    }

    /** Rows that are shorter than the parameter's end in zeros. */
    private static Array values(Pair pair) {
        float[] given = pair.tensor.read().values();
        for (float value : given) {
            if (!Float.isFinite(value)) {
                throw new BadInputException("The weights file holds %s in %s, so the run that saved it had diverged."
                        .formatted(value, pair.source));
            }
        }
        Shape shape = pair.parameter.shape();
        if (given.length == shape.size()) {
            return new Array(shape, given);
        }
        int narrow = pair.tensor.shape().get(1);
        int wide = shape.get(1);
        return Array.generate(shape, i -> i % wide < narrow ? given[i / wide * narrow + i % wide] : 0);
    }
}
