package io.bifocal.runtime.training;

import io.bifocal.data.BadInputException;
import io.bifocal.graph.Array;
import io.bifocal.runtime.Safetensors;
import io.bifocal.runtime.Weights;
import java.nio.file.Path;
import java.util.Map;

/**
 * All that training needs in order to go on, in host memory.
 *
 * @param step how many updates are done
 * @param arrays the parameters by name, and the optimiser's state and the averages under prefixed names
 */
public record Checkpoint(int step, Map<String, Array> arrays) {
    private static final String FORMAT = "bifocal.checkpoint";
    private static final String STEP = "step";

    /** A start from these weights. Parameters that they lack are initialised from the seed. */
    public static Checkpoint startingFrom(Weights weights) {
        return new Checkpoint(0, weights.arrays());
    }

    public static Checkpoint fromScratch() {
        return new Checkpoint(0, Map.of());
    }

    public static Checkpoint read(Path file) {
        Safetensors contents = Safetensors.read(file);
        if (!"1".equals(contents.metadata().get(FORMAT))) {
            throw new BadInputException(file + " is not a checkpoint that this version of Bifocal can read.");
        }
        return new Checkpoint(Integer.parseInt(contents.metadata().getOrDefault(STEP, "")), contents.arrays());
    }

    public void write(Path file) {
        new Safetensors(arrays, Map.of(FORMAT, "1", STEP, Integer.toString(step))).write(file);
    }
}
