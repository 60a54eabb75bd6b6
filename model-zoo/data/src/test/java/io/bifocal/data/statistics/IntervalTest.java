package io.bifocal.data.statistics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class IntervalTest {
    private static final int IMAGES = 400;

    private final double[] scores = new SplittableRandom(1).doubles(IMAGES).toArray();
    private final Resamples resamples = new Resamples(IMAGES);

    @Test
    void aMeansIntervalSpansTwiceItsStandardErrorEachWay() {
        double mean = Arrays.stream(scores).average().orElseThrow();
        double error = Math.sqrt(1.0 / 12 / IMAGES);

        Interval interval = Interval.of(resamples.means(scores));

        assertThat(interval.low()).isCloseTo(mean - 1.96 * error, within(error / 4));
        assertThat(interval.high()).isCloseTo(mean + 1.96 * error, within(error / 4));
        assertThat(Interval.of(new Resamples(IMAGES).means(scores))).isEqualTo(interval);
    }

    @Test
    void pairingFindsAGainFarSmallerThanEitherInterval() {
        double[] better = Arrays.stream(scores).map(score -> score + 0.001).toArray();

        Interval gain = Interval.ofDifference(resamples.means(better), resamples.means(scores));

        assertThat(new double[] {gain.low(), gain.high()}).containsExactly(new double[] {0.001, 0.001}, within(1e-12));
    }
}
