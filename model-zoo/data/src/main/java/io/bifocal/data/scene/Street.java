package io.bifocal.data.scene;

import java.util.random.RandomGenerator;

/** The background: sky, a row of buildings, a verge and a road, in muted colours and cooler than any warm figure. */
final class Street {
    private static final int BUILDINGS = 7;
    private static final int GRID = 16;
    private static final Tone ZENITH = new Tone(0.5, 0.62, 0.78, 0.06);
    private static final Tone HAZE = new Tone(0.74, 0.77, 0.8, 0.16);
    private static final Tone GRASS = new Tone(0.36, 0.45, 0.32, 0.22);
    private static final Tone ROAD = new Tone(0.4, 0.4, 0.42, 0.32);
    private static final Tone BRICK = new Tone(0.55, 0.44, 0.4, 0.36);
    private static final Tone CONCRETE = new Tone(0.56, 0.58, 0.6, 0.24);

    private final double horizon;
    private final double kerb;
    private final double slope;
    private final double shift;
    private final double[] storeys;
    private final double[] walls;
    private final double[] lattice;

    Street(RandomGenerator random) {
        horizon = random.nextDouble(0.22, 0.4);
        kerb = horizon + random.nextDouble(0.08, 0.22);
        slope = random.nextDouble(-0.12, 0.12);
        shift = random.nextDouble();
        storeys = random.doubles(BUILDINGS + 1, -0.04, 0.22).toArray();
        walls = random.doubles(BUILDINGS + 1).toArray();
        lattice = random.doubles(GRID * GRID, -1, 1).toArray();
    }

    /** The tone at x and y from 0 to 1. */
    Tone at(double x, double y) {
        double texture = 0.6 * noise(5 * x, 5 * y) + 0.4 * noise(19 * x, 23 * y);
        Tone tone = y < horizon ? skyline(x, y) : ground(x, y);
        return tone.lit(1 + 0.16 * texture).withHeat(tone.heat() + 0.06 * noise(7 * x + 8, 7 * y + 8));
    }

    private Tone skyline(double x, double y) {
        double along = x * BUILDINGS + shift;
        int building = Math.min((int) along, BUILDINGS);
        if (horizon - y > storeys[building]) {
            return ZENITH.towards(HAZE, y / horizon, y / horizon);
        }
        boolean window = along * 3 % 1 > 0.5 && (horizon - y) * 18 % 1 > 0.5;
        return BRICK.towards(CONCRETE, walls[building], walls[building]).lit(window ? 0.72 : 1);
    }

    private Tone ground(double x, double y) {
        double pastKerb = y - kerb - slope * (x - 0.5);
        if (pastKerb < 0) {
            return GRASS;
        }
        boolean marking = Math.abs(pastKerb - 0.24) < 0.01 && (x * 5 + shift) % 1 < 0.55;
        return ROAD.lit(marking ? 1.6 : pastKerb < 0.02 ? 1.3 : 1);
    }

    /** Value noise from −1 to 1, with one bump a unit. */
    private double noise(double x, double y) {
        int column = (int) x;
        int row = (int) y;
        double upper = ease(corner(column, row), corner(column + 1, row), x - column);
        double lower = ease(corner(column, row + 1), corner(column + 1, row + 1), x - column);
        return ease(upper, lower, y - row);
    }

    private double corner(int column, int row) {
        return lattice[row % GRID * GRID + column % GRID];
    }

    private static double ease(double from, double to, double t) {
        return from + (to - from) * t * t * (3 - 2 * t);
    }
}
