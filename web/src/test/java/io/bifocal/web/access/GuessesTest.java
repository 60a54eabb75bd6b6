package io.bifocal.web.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class GuessesTest {
    private Instant now = Instant.EPOCH;

    @Test
    void theSixthTryWaitsButOnlyForItsOwnClient() {
        var guesses = new Guesses(() -> now);

        assertThat(IntStream.range(0, 100).parallel().filter(_ -> guesses.admit("a")))
                .hasSize(5);
        assertThat(guesses.admit("b")).isTrue();
        now = now.plusSeconds(5);
        assertThat(guesses.admit("a")).isTrue();
    }

    @Property(seed = "1", tries = 20)
    void noPaceGetsMuchOverOneTryAMinuteAndNoneLocksTheClientOut(@ForAll @IntRange(min = 1, max = 60) int pause) {
        var guesses = new Guesses(() -> now);
        int admitted = 0;
        for (int second = 0; second < 3600; second += pause) {
            now = now.plusSeconds(pause);
            admitted += guesses.admit("a") ? 1 : 0;
        }

        assertThat(admitted).isBetween(30, 70);
    }
}
