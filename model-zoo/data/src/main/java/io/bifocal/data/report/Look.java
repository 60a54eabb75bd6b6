package io.bifocal.data.report;

import static io.bifocal.data.image.Glance.SIDE;

import java.util.Arrays;
import java.util.Base64;

/** A grey thumbnail, compared in ways that size, compression, brightness and contrast do not change. */
final class Look {
    private static final int FREQUENCIES = 8;
    private static final double[] COSINES = new double[FREQUENCIES * SIDE];

    /** Copies and neighbouring frames of real videos gave 0.7 or more, and unrelated street scenes 0.55 at most. */
    private static final double MIN_CORRELATION = 0.7;

    /** With fewer corners than this, a picture is too blank to resemble anything. */
    private static final int MIN_CORNERS = 16;

    static {
        Arrays.setAll(COSINES, i -> StrictMath.cos(Math.PI * (i % SIDE + 0.5) * (1 + Math.floorDiv(i, SIDE)) / SIDE));
    }

    private final long hash;

    /**
     * The mixed second differences, which a horizon, a road or a lens's dark corners do not produce, so that unrelated
     * pictures have none in common. Their roots are taken, so that one street lamp does not outweigh the rest.
     */
    private final byte[] corners = new byte[(SIDE - 1) * (SIDE - 1)];

    private final double energy;

    Look(String text) {
        byte[] grey = Base64.getDecoder().decode(text);
        for (int i = 0; i < corners.length; i++) {
            int at = i + i / (SIDE - 1);
            int corner =
                    (grey[at] & 255) - (grey[at + 1] & 255) - (grey[at + SIDE] & 255) + (grey[at + SIDE + 1] & 255);
            corners[i] = (byte) Math.copySign(5 * Math.sqrt(Math.abs(corner)), corner);
        }
        hash = hash(grey);
        energy = product(this);
    }

    long hash() {
        return hash;
    }

    boolean isFlat() {
        int count = 0;
        for (byte corner : corners) {
            count += corner == 0 ? 0 : 1;
        }
        return count < MIN_CORNERS;
    }

    boolean resembles(Look other) {
        return product(other) >= MIN_CORRELATION * Math.sqrt(energy * other.energy);
    }

    /** The signs of the cosine transform at the frequencies 1 to 8 of each axis. */
    private static long hash(byte[] grey) {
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

    private int product(Look other) {
        int sum = 0;
        for (int i = 0; i < corners.length; i++) {
            sum += corners[i] * other.corners[i];
        }
        return sum;
    }
}
