package io.bifocal.data.label;

import io.bifocal.data.detection.Box;
import java.util.Arrays;

/**
 * One object as a label file gives it, in that file's units and before any rule.
 *
 * @param position the number of its line, or its place among the image's objects, from 1
 * @param occlusion 0 none, 1 partial, 2 heavy
 */
public record Mark(
        int position, String name, double x1, double y1, double x2, double y2, Box.Kind kind, int occlusion) {
    /** The upright box around a polygon's corners. */
    static Mark around(int position, String name, double[] xs, double[] ys, Box.Kind kind) {
        var x = Arrays.stream(xs).summaryStatistics();
        var y = Arrays.stream(ys).summaryStatistics();
        return new Mark(position, name, x.getMin(), y.getMin(), x.getMax(), y.getMax(), kind, 0);
    }
}
