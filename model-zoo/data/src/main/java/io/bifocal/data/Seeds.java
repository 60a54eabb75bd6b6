package io.bifocal.data;

import java.util.SplittableRandom;

/** Random numbers that depend on a seed and a position alone, never on what was drawn before or on which thread. */
public final class Seeds {
    private Seeds() {}

    public static SplittableRandom at(long seed, int... position) {
        var random = new SplittableRandom(seed);
        for (int part : position) {
            random = new SplittableRandom(random.nextLong() + part);
        }
        return random;
    }
}
