package io.bifocal.runtime.training;

import io.bifocal.data.Seeds;
import io.bifocal.models.Recipe;
import io.bifocal.runtime.torch.TorchOptimizer.Update;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * What happens at each step of a run, worked out from the recipe alone, so that the step number is all a checkpoint
 * needs of its position. A step is one update; batches are numbered through all epochs.
 */
final class Timetable {
    /** Streams of randomness. Augmentation's are numbered by epoch, from 0. */
    private static final int SHUFFLE = -1;

    private static final int NOISE = -2;

    private final Recipe recipe;
    private final int samples;
    private final int batchesPerEpoch;
    private final long warmupBatches;

    /** The first batch of each step, and then the number of batches. */
    private final int[] starts;

    private int shuffledEpoch = -1;
    private List<Integer> shuffled = List.of();

    Timetable(Recipe recipe, int samples) {
        this.recipe = recipe;
        this.samples = samples;
        batchesPerEpoch = Math.ceilDiv(samples, recipe.batchSize());
        warmupBatches = Math.max(
                Math.round(recipe.warmup().epochs() * batchesPerEpoch),
                recipe.warmup().batches());
        int batches = Math.multiplyExact(batchesPerEpoch, recipe.epochs());

        IntStream.Builder boundaries = IntStream.builder().add(0);
        for (int batch = 0, start = 0; batch < batches; batch++) {
            if (batch + 1 - start >= Math.rint(warm(batch, 1, recipe.accumulation())) || batch == batches - 1) {
                start = batch + 1;
                boundaries.add(start);
            }
        }
        starts = boundaries.build().toArray();
    }

    int steps() {
        return starts.length - 1;
    }

    /** {@code step} counts from 0, and may be {@link #steps} to ask for the end. */
    int firstBatch(int step) {
        return starts[step];
    }

    int epoch(int batch) {
        return batch / batchesPerEpoch;
    }

    /** How many epochs are done once this many steps are. */
    double epochsAfter(int steps) {
        return (double) starts[steps] / batchesPerEpoch;
    }

    /** An epoch's batches differ in size by one at most, so that no batch norm sees a lone leftover image. */
    int[] indices(int batch) {
        if (shuffledEpoch != epoch(batch)) {
            shuffledEpoch = epoch(batch);
            shuffled = new ArrayList<>(IntStream.range(0, samples).boxed().toList());
            Collections.shuffle(shuffled, Seeds.at(recipe.seed(), SHUFFLE, shuffledEpoch));
        }
        int position = batch % batchesPerEpoch;
        return shuffled.subList(offset(position), offset(position + 1)).stream()
                .mapToInt(Integer::intValue)
                .toArray();
    }

    int images(int step) {
        return IntStream.range(starts[step], starts[step + 1])
                .map(batch -> offset(batch % batchesPerEpoch + 1) - offset(batch % batchesPerEpoch))
                .sum();
    }

    /** For the random choices within the network. */
    RandomGenerator noise(int batch) {
        return Seeds.at(recipe.seed(), NOISE, batch);
    }

    Update update(int step) {
        int batch = starts[step + 1] - 1;
        double rate = recipe.learningRate() * recipe.schedule().factorAt(epoch(batch), recipe.epochs());
        return new Update(
                step + 1L,
                warm(batch, 0, rate),
                warm(batch, recipe.warmup().biasRate(), rate),
                warm(batch, recipe.warmup().momentum(), recipe.optimizer().momentum()),
                recipe.ema().decayAt(step + 1L));
    }

    private double warm(int batch, double from, double to) {
        return batch >= warmupBatches ? to : from + (to - from) * batch / warmupBatches;
    }

    private int offset(int position) {
        return (int) ((long) position * samples / batchesPerEpoch);
    }
}
