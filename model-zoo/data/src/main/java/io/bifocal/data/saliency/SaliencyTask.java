package io.bifocal.data.saliency;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.Assessment;
import io.bifocal.data.BadInputException;
import io.bifocal.data.Batch;
import io.bifocal.data.ImageScore;
import io.bifocal.data.Outputs;
import io.bifocal.data.Sample;
import io.bifocal.data.Task;
import io.bifocal.data.TrainingView;
import io.bifocal.data.augment.Batches;
import io.bifocal.data.augment.Composition;
import io.bifocal.data.augment.Tile;
import io.bifocal.data.image.Mask;
import io.bifocal.data.statistics.Resamples;
import java.util.List;
import java.util.Map;

/**
 * Pairs are stretched to the square. The target is [batch, side, side, 1] in 0..1. A model gives {@code saliency}, side
 * × side probabilities, which are scored at the mask's own size.
 */
public final class SaliencyTask implements Task {
    @Override
    public String name() {
        return "saliency";
    }

    @Override
    public String headline() {
        return "s";
    }

    @Override
    public double fitness(Map<String, Double> metrics) {
        return requireNonNull(metrics.get("s"));
    }

    @Override
    public Batch trainingBatch(TrainingView view, int epoch, int[] indices) {
        int side = view.side();
        List<Composition> squares = Batches.compose(view, epoch, indices, sample -> fit(sample, side));
        float[] target = new float[indices.length * side * side];
        for (int image = 0; image < indices.length; image++) {
            byte[] mask = new byte[side * side];
            for (Tile tile : squares.get(image).tiles()) {
                tile.draw(maskOf(tile.sample()).values(), mask);
            }
            for (int i = 0; i < mask.length; i++) {
                target[image * mask.length + i] = (mask[i] & 255) / 255f;
            }
        }
        return Batches.draw(squares, side, target, new int[] {indices.length, side, side, 1});
    }

    @Override
    public Batch inputBatch(List<Sample> samples, int side) {
        return Batches.input(samples, side, sample -> fit(sample, side));
    }

    @Override
    public ImageScore score(Sample sample, int side, Map<String, float[]> outputs) {
        float[] probabilities = Outputs.require(outputs, "saliency");
        if (probabilities.length != side * side) {
            throw new BadInputException("The model gave %d saliency values for an input of %d × %d."
                    .formatted(probabilities.length, side, side));
        }
        Mask truth = maskOf(sample);
        return SaliencyScore.of(SaliencyMap.of(probabilities, side, truth.width(), truth.height()), truth);
    }

    @Override
    public Map<String, Double> summarise(List<ImageScore> scores) {
        return new SaliencySummary(own(scores)).metrics();
    }

    @Override
    public Assessment assess(List<ImageScore> scores, List<String> classes) {
        return new SaliencySummary(own(scores)).assess();
    }

    @Override
    public double[] resample(List<ImageScore> scores, Resamples resamples) {
        return SaliencySummary.resampledS(own(scores), resamples);
    }

    private static List<SaliencyScore> own(List<ImageScore> scores) {
        return scores.stream().map(SaliencyScore.class::cast).toList();
    }

    private static Sample fit(Sample sample, int side) {
        return new Sample(
                sample.name(),
                sample.rgb().resized(side, side),
                sample.aux().resized(side, side),
                sample.label() instanceof Mask mask ? mask.resized(side, side) : sample.label());
    }

    private static Mask maskOf(Sample sample) {
        return (Mask) sample.label();
    }
}
