package io.bifocal.data.saliency;

import java.util.Arrays;

/**
 * Each background pixel's nearest object pixel, in linear time (Meijster et al., 2000), from the top row down. Of
 * equally near ones it takes the leftmost, then the topmost, as SciPy does.
 */
final class NearestObject {
    /** Hears that the pixels of the row from one column up to another have the same nearest object pixel. */
    interface Listener {
        void nearest(int from, int to, int column, int row);
    }

    /** A row farther from every pixel than any real one is. */
    private static final int FAR = 1 << 20;

    private final Runs mask;

    // For each column, the last row of object so far, and the first that is yet to come.
    private final int[] above;
    private final int[] below;

    /** For each stretch of object, row by row, what {@link #below} is for its columns once the row has been passed. */
    private final int[] next;

    private int passed;
    private int firstColumn = FAR;
    private int lastColumn;

    // A stretch's lower envelope: the columns that are nearest somewhere, from where on, and their nearest row.
    private final int[] columns;
    private final int[] starts;
    private final int[] rows;

    /** The mask must hold an object. */
    NearestObject(Runs mask, int objectPixels) {
        this.mask = mask;
        columns = new int[mask.width];
        starts = new int[mask.width];
        rows = new int[mask.width];
        above = new int[mask.width];
        below = new int[mask.width];
        next = new int[objectPixels];
        Arrays.fill(above, -FAR);
        Arrays.fill(below, FAR);
        int at = objectPixels;
        for (int y = mask.height - 1; y >= 0; y--) {
            int[] edges = mask.edges(y);
            for (int edge = edges.length - 3; edge > 0; edge -= 2) {
                at -= edges[edge + 1] - edges[edge];
                System.arraycopy(below, edges[edge], next, at, edges[edge + 1] - edges[edge]);
                Arrays.fill(below, edges[edge], edges[edge + 1], y);
                firstColumn = Math.min(firstColumn, edges[edge]);
                lastColumn = Math.max(lastColumn, edges[edge + 1] - 1);
            }
        }
    }

    /** Covers the background of row y. Rows must be asked for in order. */
    void row(int y, Listener listener) {
        int[] edges = mask.edges(y);
        for (int edge = 1; edge < edges.length - 1; edge += 2) {
            Arrays.fill(above, edges[edge], edges[edge + 1], y);
            System.arraycopy(next, passed, below, edges[edge], edges[edge + 1] - edges[edge]);
            passed += edges[edge + 1] - edges[edge];
        }
        for (int edge = 0; edge < edges.length; edge += 2) {
            int end = edges[edge + 1];
            for (int top = envelope(y, edges[edge], end); top >= 0; top--) {
                listener.nearest(starts[top], end, columns[top], rows[top]);
                end = starts[top];
            }
        }
    }

    /** Nothing beyond the object pixels that bound a stretch can be nearer than they are. */
    private int envelope(int y, int from, int to) {
        int top = -1;
        for (int x = Math.max(from - 1, firstColumn); x <= Math.min(to, lastColumn) && from < to; x++) {
            int row = y - above[x] <= below[x] - y ? above[x] : below[x];
            if (Math.abs(row) == FAR) {
                continue;
            }
            int gap = square(row - y);
            int start = from;
            for (; top >= 0; top--) {
                // This column is nearer than the last from just past lead / span on.
                int lead = square(x) - square(columns[top]) + gap - square(rows[top] - y);
                int span = 2 * (x - columns[top]);
                if (lead >= starts[top] * span) {
                    start = 1 + lead / span;
                    break;
                }
            }
            if (start < to) {
                top++;
                columns[top] = x;
                starts[top] = start;
                rows[top] = row;
            }
        }
        return top;
    }

    private static int square(int n) {
        return n * n;
    }
}
