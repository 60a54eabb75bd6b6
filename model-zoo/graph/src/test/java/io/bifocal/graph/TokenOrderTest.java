package io.bifocal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TokenOrderTest {
    @Example
    void windowsAreFinishedOneByOne() {
        assertThat(TokenOrder.rows(2).reversed().pixels(4, 4))
                .containsExactly(15, 14, 11, 10, 13, 12, 9, 8, 7, 6, 3, 2, 5, 4, 1, 0);
        assertThat(TokenOrder.columns(2).pixels(4, 4))
                .containsExactly(0, 4, 1, 5, 8, 12, 9, 13, 2, 6, 3, 7, 10, 14, 11, 15);
    }

    @Example
    void windowsAtTheEdgeAreClipped() {
        assertThat(TokenOrder.rows(2).pixels(3, 3)).containsExactly(0, 1, 3, 4, 2, 5, 6, 7, 8);
    }

    @Example
    void aSnakeTurnsAtEachEnd() {
        assertThat(TokenOrder.rows(1).snaking().pixels(3, 3)).containsExactly(0, 1, 2, 5, 4, 3, 6, 7, 8);
        assertThat(TokenOrder.columns(1).snaking().pixels(2, 3)).containsExactly(0, 3, 4, 1, 2, 5);
    }

    @Property(tries = 100, seed = "1")
    void everyPixelComesOnce(
            @ForAll boolean vertical,
            @ForAll @IntRange(min = 1, max = 9) int window,
            @ForAll boolean snake,
            @ForAll boolean backwards,
            @ForAll @IntRange(min = 1, max = 12) int height,
            @ForAll @IntRange(min = 1, max = 12) int width) {
        assertThat(new TokenOrder(vertical, window, snake, backwards).pixels(height, width))
                .containsExactlyInAnyOrder(IntStream.range(0, height * width).toArray());
    }
}
