package io.bifocal.data.report;

import static io.bifocal.data.image.Glance.SIDE;

import java.util.Arrays;
import java.util.Base64;

/** A grey thumbnail, compared in ways that size, compression, brightness and contrast do not change. */
final class Look {
    private static final int FREQUENCIES = 8;
    private static final double[] COSINES = new double[FREQUENCIES * SIDE];

    /** Edges are compared, not brightness, because any two pictures with a sky above a road agree in that. */
    private static final double MIN_CORRELATION = 0.9;

    /** A mean step between neighbours, in grey levels, below which the steps are only noise. */
    private static final double MIN_STEP = 0.5;

    static {
        Arrays.setAll(COSINES, i -> StrictMath.cos(Math.PI * (i % SIDE + 0.5) * (1 + Math.floorDiv(i, SIDE)) / SIDE));
    }

    private final byte[] grey;
    private final double energy;

    private Look(byte[] grey) {
        this.grey = grey;
        this.energy = edgeProduct(grey, grey);
    }

    static Look of(String text) {
        return new Look(Base64.getDecoder().decode(text));
    }

    boolean isFlat() {
        return energy < MIN_STEP * MIN_STEP * 2 * SIDE * SIDE;
    }

    boolean resembles(Look other) {
        return edgeProduct(grey, other.grey) >= MIN_CORRELATION * Math.sqrt(energy * other.energy);
    }

    /** The signs of the cosine transform at the frequencies 1 to 8 of each axis. */
    long hash() {
        double[] rows = new double[SIDE * FREQUENCIES];
        for (int y = 0; y < SIDE; y++) {
            for (int across = 0; across < FREQUENCIES; across++) {
                for (int x = 0; x < SIDE; x++) {
                    rows[across * SIDE + y] += COSINES[across * SIDE + x] * (grey[y * SIDE + x] & 255);
                }
            }
        }
        long hash = 0;
        for (int across = 0; across < FREQUENCIES; across++) {
            for (int down = 0; down < FREQUENCIES; down++) {
                double sum = 0;
                for (int y = 0; y < SIDE; y++) {
                    sum += COSINES[down * SIDE + y] * rows[across * SIDE + y];
                }
                hash = hash << 1 | (sum > 0 ? 1 : 0);
            }
        }
        return hash;
    }

    private static double edgeProduct(byte[] one, byte[] other) {
        int sum = 0;
        for (int y = 0; y < SIDE - 1; y++) {
            for (int at = y * SIDE; at < y * SIDE + SIDE - 1; at++) {
                sum += step(one, at, 1) * step(other, at, 1) + step(one, at, SIDE) * step(other, at, SIDE);
            }
        }
        return sum;
    }

    private static int step(byte[] grey, int at, int distance) {
        return (grey[at + distance] & 255) - (grey[at] & 255);
    }
}
