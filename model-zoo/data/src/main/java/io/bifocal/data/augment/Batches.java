package io.bifocal.data.augment;

import io.bifocal.data.Batch;
import io.bifocal.data.Sample;
import io.bifocal.data.TrainingView;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Draws compositions into batches, on the calling thread. */
public final class Batches {
    private static final byte PADDING = 114;

    private Batches() {}

    public static List<Composition> compose(TrainingView view, int epoch, int[] indices, UnaryOperator<Sample> fit) {
        return Arrays.stream(indices)
                .mapToObj(index -> Composition.random(view, epoch, index, fit))
                .toList();
    }

    /** A batch without augmentation or target. */
    public static Batch input(List<Sample> samples, int side, UnaryOperator<Sample> fit) {
        List<Composition> squares = samples.stream()
                .map(sample -> Composition.centred(fit.apply(sample), side))
                .toList();
        return draw(squares, side, new float[0], new int[] {0});
    }

    public static Batch draw(List<Composition> squares, int side, float[] target, int[] targetShape) {
        int bytes = side * side * 3;
        byte[] rgb = new byte[Math.multiplyExact(squares.size(), bytes)];
        byte[] aux = new byte[rgb.length];
        int start = 0;
        for (Composition square : squares) {
            Arrays.fill(rgb, start, start + bytes, PADDING);
            Arrays.fill(aux, start, start + bytes, PADDING);
            for (Tile tile : square.tiles()) {
                Sample sample = tile.sample();
                tile.warp().pair(sample.rgb().pixels(), sample.aux().pixels(), rgb, aux, start);
            }
            square.gains().apply(rgb, start, start + bytes);
            start += bytes;
        }
        return new Batch(squares.size(), side, rgb, aux, target, targetShape);
    }
}
