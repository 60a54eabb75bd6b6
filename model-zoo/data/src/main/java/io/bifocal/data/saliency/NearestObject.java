package io.bifocal.data.saliency;

import io.bifocal.data.image.Mask;

/**
 * Each pixel's nearest object pixel, in linear time (Meijster et al., 2000), one row at a time. Of equally near ones it
 * takes the leftmost, then the topmost, as SciPy does.
 */
final class NearestObject {
    private static final int NONE = -1;

    private final int width;

    /** For each pixel, the row of the nearest object pixel in its own column. */
    private final int[] rowInColumn;

    // A row's lower envelope: the columns that are nearest somewhere, from where on, and their squared gap to the row.
    private final int[] columns;
    private final int[] starts;
    private final int[] gaps;

    /** The mask must hold an object. */
    NearestObject(Mask mask) {
        width = mask.width();
        columns = new int[width];
        starts = new int[width];
        gaps = new int[width];
        rowInColumn = new int[width * mask.height()];
        for (int y = 0; y < mask.height(); y++) {
            for (int i = y * width; i < (y + 1) * width; i++) {
                rowInColumn[i] = mask.isObject(i) ? y : y == 0 ? NONE : rowInColumn[i - width];
            }
        }
        for (int y = mask.height() - 2; y >= 0; y--) {
            for (int i = y * width; i < (y + 1) * width; i++) {
                int above = rowInColumn[i];
                int below = rowInColumn[i + width];
                if (above == NONE || Math.abs(below - y) < y - above) {
                    rowInColumn[i] = below;
                }
            }
        }
    }

    /** Fills in, for each pixel of row y, the index of its nearest object pixel and the squared distance to it. */
    void row(int y, int[] nearest, int[] squaredDistances) {
        int end = width;
        for (int top = envelope(y); top >= 0; top--) {
            int column = columns[top];
            int pixel = rowInColumn[y * width + column] * width + column;
            for (int x = starts[top]; x < end; x++) {
                nearest[x] = pixel;
                squaredDistances[x] = square(x - column) + gaps[top];
            }
            end = starts[top];
        }
    }

    private int envelope(int y) {
        int top = -1;
        for (int x = 0; x < width; x++) {
            int row = rowInColumn[y * width + x];
            if (row == NONE) {
                continue;
            }
            int gap = square(row - y);
            while (top >= 0 && square(starts[top] - columns[top]) + gaps[top] > square(starts[top] - x) + gap) {
                top--;
            }
            int start =
                    top < 0 ? 0 : 1 + (square(x) - square(columns[top]) + gap - gaps[top]) / (2 * (x - columns[top]));
            if (start < width) {
                top++;
                columns[top] = x;
                starts[top] = start;
                gaps[top] = gap;
            }
        }
        return top;
    }

    private static int square(int n) {
        return n * n;
    }
}
