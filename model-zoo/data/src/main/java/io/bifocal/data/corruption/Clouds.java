package io.bifocal.data.corruption;

import io.bifocal.data.image.Mask;
import java.util.random.RandomGenerator;

/**
 * Smooth random patches, one value a pixel: three grids of noise, each twice as fine and half as strong as the last.
 */
final class Clouds {
    private Clouds() {}

    /** @param cells of the coarsest grid, along the picture's long side */
    static byte[] of(int width, int height, int cells, RandomGenerator random) {
        byte[] coarse = grid(width, height, cells, random);
        byte[] medium = grid(width, height, 2 * cells, random);
        byte[] fine = grid(width, height, 4 * cells, random);
        byte[] sum = new byte[width * height];
        for (int i = 0; i < sum.length; i++) {
            sum[i] = (byte) ((4 * (coarse[i] & 255) + 2 * (medium[i] & 255) + (fine[i] & 255)) / 7);
        }
        return sum;
    }

    private static byte[] grid(int width, int height, int cells, RandomGenerator random) {
        int columns = Math.ceilDiv(cells * width, Math.max(width, height));
        int rows = Math.ceilDiv(cells * height, Math.max(width, height));
        byte[] values = new byte[columns * rows];
        random.nextBytes(values);
        return new Mask(columns, rows, values).resized(width, height).values();
    }
}
