package io.bifocal.data.augment;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.data.Fixtures;
import java.awt.Color;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;

class HsvGainsTest {
    @Property(tries = 100, seed = "1")
    void theTablesAgreeWithARealConversionToHsv(
            @ForAll long seed,
            @ForAll @DoubleRange(min = 0.8, max = 1.2) double hue,
            @ForAll @DoubleRange(max = 2) double saturation,
            @ForAll @DoubleRange(max = 2) double value) {
        byte[] before = Fixtures.noise(40, 40, seed).pixels();
        before[0] = before[1] = before[2] = 0;
        before[3] = before[4] = before[5] = 90;
        byte[] after = before.clone();
        new HsvGains(hue, saturation, value).apply(after, 0, after.length);

        int worst = 0;
        for (int i = 0; i < before.length; i += 3) {
            float[] hsv = Color.RGBtoHSB(before[i] & 255, before[i + 1] & 255, before[i + 2] & 255, null);
            int expected = Color.HSBtoRGB((float) (hsv[0] * hue), (float) Math.min(hsv[1] * saturation, 1), (float)
                    Math.min(hsv[2] * value, 1));
            for (int channel = 0; channel < 3; channel++) {
                worst = Math.max(
                        worst, Math.abs((after[i + channel] & 255) - ((expected >> (16 - 8 * channel)) & 255)));
            }
        }
        assertThat(worst).isLessThanOrEqualTo(4);
    }
}
