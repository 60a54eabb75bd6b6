package io.bifocal.graph;

import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A walk over every pixel of a map. Windows at the bottom and right edges are clipped, so any size gives a permutation.
 *
 * @param vertical whether it goes down columns, and not along rows
 * @param window it finishes each square of this side before the next
 * @param snake whether every other line of windows runs backwards
 */
public record TokenOrder(boolean vertical, int window, boolean snake, boolean backwards) {
    public static TokenOrder rows(int window) {
        return new TokenOrder(false, window, false, false);
    }

    public static TokenOrder columns(int window) {
        return new TokenOrder(true, window, false, false);
    }

    public TokenOrder snaking() {
        return new TokenOrder(vertical, window, true, backwards);
    }

    public TokenOrder reversed() {
        return new TokenOrder(vertical, window, snake, !backwards);
    }

    /** The pixel (row · width + column) at each position of the sequence. */
    public int[] pixels(int height, int width) {
        record Place(int pixel, int line, int along) {}
        Comparator<Place> order = Comparator.<Place>comparingInt(place -> place.line / window)
                .thenComparingInt(place -> place.along / window * (snake && place.line / window % 2 == 1 ? -1 : 1))
                .thenComparingInt(Place::line)
                .thenComparingInt(Place::along);
        return IntStream.range(0, height * width)
                .mapToObj(p -> vertical ? new Place(p, p % width, p / width) : new Place(p, p / width, p % width))
                .sorted(backwards ? order.reversed() : order)
                .mapToInt(Place::pixel)
                .toArray();
    }
}
