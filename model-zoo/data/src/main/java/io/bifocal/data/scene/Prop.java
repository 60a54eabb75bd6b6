package io.bifocal.data.scene;

import io.bifocal.data.detection.Box;
import io.bifocal.data.scene.Figure.Surface;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A figure at its place in a scene, and the sensors that see it: both, or only one. */
record Prop(Figure figure, Box box, Tone paint, boolean visible, boolean warm) {
    private static final List<Figure> FIGURES = List.of(Figure.values());
    private static final double LARGEST = 0.45;

    /** The share of figures that each sensor misses. */
    private static final double MISSED = 0.18;

    static List<String> classNames() {
        return FIGURES.stream().map(Figure::className).toList();
    }

    /** Its size is at least {@code smallest}, as a fraction of the scene's side. */
    static Prop random(RandomGenerator random, double smallest) {
        int classId = random.nextInt(FIGURES.size());
        Figure figure = FIGURES.get(classId);
        double size = random.nextDouble(smallest, LARGEST);
        double width = size * figure.width;
        double height = size * figure.height;
        double left = random.nextDouble(0.02, 0.98 - width);
        double foot = random.nextDouble(0.48, 0.98);
        double sensors = random.nextDouble();
        return new Prop(
                figure,
                new Box(classId, left, foot - height, left + width, foot),
                Tone.vivid(random.nextDouble(), random.nextDouble(0.7, 0.9)),
                sensors >= MISSED,
                sensors < 1 - MISSED);
    }

    boolean touches(Prop other) {
        return box.x1() < other.box.x2()
                && other.box.x1() < box.x2()
                && box.y1() < other.box.y2()
                && other.box.y1() < box.y2();
    }

    /** The tone at x and y from 0 to 1, or null beside the figure. */
    @Nullable
    Tone at(double x, double y) {
        if (x < box.x1() || x > box.x2() || y < box.y1() || y > box.y2()) {
            return null;
        }
        double u = Math.abs((x - box.x1()) / (box.x2() - box.x1()) - 0.5);
        Surface surface = figure.at(u, (y - box.y1()) / (box.y2() - box.y1()));
        return switch (surface) {
            case null -> null;
            case PAINT -> paint;
            case SHADE -> paint.lit(0.75).withHeat(paint.heat() - 0.05);
            case TRIM -> new Tone(0.95, 0.97, 1, paint.heat() - 0.1);
            case SKIN -> new Tone(0.98, 0.76, 0.56, 0.97);
            case TYRE -> new Tone(0.06, 0.06, 0.07, 0.95);
        };
    }
}
