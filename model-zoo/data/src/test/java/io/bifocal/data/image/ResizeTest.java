package io.bifocal.data.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Fixtures;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ResizeTest {
    @Example
    void shrinkingAveragesByArea() {
        assertThat(new Mask(3, 1, new byte[] {0, 90, 120}).resized(2, 1).values())
                .containsExactly(30, 110);
    }

    @Example
    void enlargingIsBilinearBetweenPixelCentres() {
        assertThat(new Mask(1, 2, new byte[] {0, 100}).resized(1, 4).values()).containsExactly(0, 25, 75, 100);
    }

    @Property(tries = 200, seed = "1")
    void aFlatColourKeepsItsValueAtAnySize(
            @ForAll @IntRange(min = 1, max = 300) int from, @ForAll @IntRange(min = 1, max = 300) int to) {
        assertThat(Fixtures.image(from, to, (x, y) -> 0xFF8001)
                        .resized(to, from)
                        .pixels())
                .isEqualTo(Fixtures.image(to, from, (x, y) -> 0xFF8001).pixels());
    }
}
