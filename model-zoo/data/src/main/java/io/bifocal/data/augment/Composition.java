package io.bifocal.data.augment;

import io.bifocal.data.Augmentation;
import io.bifocal.data.Sample;
import io.bifocal.data.Seeds;
import io.bifocal.data.TrainingView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/** The plan of one square: which samples go where, and how its colours change. */
public final class Composition {
    private final List<Tile> tiles;
    private final HsvGains gains;

    private Composition(List<Tile> tiles, HsvGains gains) {
        this.tiles = tiles;
        this.gains = gains;
    }

    /** A sample that fits the square, unchanged in its middle. */
    public static Composition centred(Sample fitted, int side) {
        var still = new Camera(side, 1, side / 2.0);
        Tile tile = centre(fitted, still, still, Orientation.of(side, false, 0));
        return new Composition(List.of(tile), new HsvGains(1, 1, 1));
    }

    /** The augmented square for a sample in an epoch. {@code fit} gives both sensors one size within the square. */
    public static Composition random(TrainingView view, int epoch, int index, UnaryOperator<Sample> fit) {
        Augmentation settings = view.augmentation();
        int side = view.side();
        RandomGenerator random = Seeds.at(view.seed(), epoch, index);
        var gains = new HsvGains(
                around(1, settings.hue(), random),
                around(1, settings.saturation(), random),
                around(1, settings.value(), random));
        boolean flip = random.nextDouble() < settings.flip();
        var orientation = Orientation.of(side, flip, settings.rotate() ? random.nextInt(4) : 0);
        double scale = around(1, settings.scale(), random);
        var across = new Camera(side, scale, side * around(0.5, settings.translate(), random));
        var down = new Camera(side, scale, side * around(0.5, settings.translate(), random));
        if (random.nextDouble() >= settings.mosaic() || epoch >= view.epochs() - settings.mosaicOffEpochs()) {
            return new Composition(List.of(centre(view.fitted(index, fit), across, down, orientation)), gains);
        }

        int meetX = random.nextInt(side + 1) - side / 2;
        int meetY = random.nextInt(side + 1) - side / 2;
        List<Tile> tiles = new ArrayList<>();
        for (int corner = 0; corner < 4; corner++) {
            Sample sample = view.fitted(
                    corner == 0 ? index : random.nextInt(view.samples().size()), fit);
            int width = sample.rgb().width();
            int height = sample.rgb().height();
            tiles.add(new Tile(
                    sample,
                    across.span(corner % 2 == 0 ? meetX - width : meetX, width),
                    down.span(corner < 2 ? meetY - height : meetY, height),
                    orientation));
        }
        return new Composition(tiles, gains);
    }

    public List<Tile> tiles() {
        return tiles;
    }

    HsvGains gains() {
        return gains;
    }

    /** The margin before a centred picture: whole pixels, so that it is copied without blur. */
    public static int margin(int side, int length) {
        return (side - length) / 2;
    }

    private static Tile centre(Sample sample, Camera across, Camera down, Orientation orientation) {
        return new Tile(
                sample,
                across.centred(sample.rgb().width()),
                down.centred(sample.rgb().height()),
                orientation);
    }

    private static double around(double middle, double spread, RandomGenerator random) {
        return middle + spread * (2 * random.nextDouble() - 1);
    }

    /** One axis of the view on a canvas that is never drawn. The canvas spans ± side; its 0 lands on {@code centre}. */
    private record Camera(int side, double scale, double centre) {
        Span span(double start, int length) {
            double first = Math.max(centre - scale * side, 0);
            double last = Math.min(centre + scale * side, side);
            return Span.within(centre + scale * start, scale * length, first, last);
        }

        Span centred(int length) {
            return span(margin(side, length) - side / 2.0, length);
        }
    }
}
