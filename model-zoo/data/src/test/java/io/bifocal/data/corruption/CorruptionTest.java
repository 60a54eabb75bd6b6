package io.bifocal.data.corruption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Fixtures;
import io.bifocal.data.Sample;
import io.bifocal.data.image.Image;
import java.awt.Color;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CorruptionTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void overexposureRaisesTheValueOfTheColourImageAlone(int severity) {
        Image rgb = Fixtures.image(256, 64, (x, y) -> y == 0 ? x * 0x010101 : x << 16 | y << 10 | (x * y % 256));
        byte[] before = rgb.pixels().clone();
        var clean = new Sample("a", rgb, Fixtures.noise(4, 1, 1), Fixtures.mask(4, 1, (x, y) -> x));
        Sample bright =
                Corruption.OVEREXPOSURE.apply(Fixtures.samples(clean), severity).get(0);

        Image expected = Fixtures.image(256, 64, (x, y) -> {
            int i = 3 * (y * 256 + x);
            float[] hsv = Color.RGBtoHSB(before[i] & 255, before[i + 1] & 255, before[i + 2] & 255, null);
            return Color.HSBtoRGB(hsv[0], hsv[1], Math.min(hsv[2] + severity / 10f, 1));
        });
        for (int i = 0; i < before.length; i++) {
            assertThat((expected.pixels()[i] & 255) - (bright.rgb().pixels()[i] & 255))
                    .isBetween(0, 1);
        }
        assertThat(rgb.pixels()).isEqualTo(before);
        assertThat(bright.aux()).isSameAs(clean.aux());
        assertThat(bright.label()).isSameAs(clean.label());
    }

    @Test
    void anUnknownSeverityIsRefused() {
        assertThatThrownBy(() -> Corruption.OVEREXPOSURE.apply(Fixtures.samples(), 6))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("1 to 5");
    }
}
