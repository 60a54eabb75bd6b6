package io.bifocal.runtime.training;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.BadInputException;
import io.bifocal.graph.Array;
import io.bifocal.runtime.Safetensors;
import io.bifocal.runtime.Weights;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that training needs in order to go on, in host memory.
 *
 * @param step how many updates are done
 * @param microBatch batch norms depend on it, so a run keeps the one it began with; 0 before the first step
 * @param arrays the parameters by name, and the optimiser's state and the averages under prefixed names
 */
public record Checkpoint(
        int step,
        int microBatch,
        Map<String, Array> arrays,
        @Nullable BestEpoch best) {
    private static final String FORMAT = "bifocal.checkpoint";
    private static final String BEST = "best/";

    /** A start from these weights. Parameters that they lack are initialised from the seed. */
    public static Checkpoint startingFrom(Weights weights) {
        return new Checkpoint(0, 0, weights.arrays(), null);
    }

    public static Checkpoint fromScratch() {
        return new Checkpoint(0, 0, Map.of(), null);
    }

    public static Checkpoint read(Path file) {
        Safetensors contents = Safetensors.read(file);
        if (!"1".equals(contents.metadata().get(FORMAT))) {
            throw new BadInputException(file + " is not a checkpoint that this version of Bifocal can read.");
        }
        UnaryOperator<String> text = key -> requireNonNull(contents.metadata().get(key), key);
        var current = new HashMap<String, Array>();
        var best = new HashMap<String, Array>();
        contents.arrays()
                .forEach((name, array) -> (name.startsWith(BEST) ? best : current).put(name.replace(BEST, ""), array));
        return new Checkpoint(
                Integer.parseInt(text.apply("step")),
                Integer.parseInt(text.apply("microBatch")),
                current,
                best.isEmpty()
                        ? null
                        : new BestEpoch(
                                Integer.parseInt(text.apply("bestEpoch")),
                                Double.parseDouble(text.apply("bestFitness")),
                                new Weights(best)));
    }

    public void write(Path file) {
        var all = new HashMap<>(arrays);
        var metadata = new HashMap<>(
                Map.of(FORMAT, "1", "step", Integer.toString(step), "microBatch", Integer.toString(microBatch)));
        if (best != null) {
            best.weights().arrays().forEach((name, array) -> all.put(BEST + name, array));
            metadata.put("bestEpoch", Integer.toString(best.epoch()));
            metadata.put("bestFitness", Double.toString(best.fitness()));
        }
        new Safetensors(all, metadata).write(file);
    }
}
