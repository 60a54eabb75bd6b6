package io.bifocal.data.corruption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Fixtures;
import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import io.bifocal.data.image.Image;
import java.awt.Color;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CorruptionTest {
    private static final Sample SCENE = scene("a");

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

    @ParameterizedTest
    @EnumSource
    void eachSeverityDoesMoreDamageThanTheLast(Corruption corruption) {
        double last = 0;
        for (int severity = 1; severity <= Corruption.MAX_SEVERITY; severity++) {
            Sample sample = corrupt(corruption, SCENE, severity);
            double damage = distance(sample.rgb(), SCENE.rgb()) + distance(sample.aux(), SCENE.aux());

            assertThat(damage).isGreaterThan(last);
            last = damage;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "LOW_LIGHT, true, false",
        "FOG, true, false",
        "RGB_LOST, true, false",
        "NOISE, true, true",
        "BLUR, true, true",
        "JPEG, true, true",
        "MISALIGNMENT, false, true",
        "THERMAL_CONTRAST, false, true",
        "DEPTH_HOLES, false, true",
        "AUX_LOST, false, true"
    })
    void itStrikesItsOwnSensorsAndLeavesTheSourceAlone(Corruption corruption, boolean rgb, boolean aux) {
        Sample clean = scene("a");

        Sample sample = corrupt(corruption, clean, 3);

        assertThat(distance(sample.rgb(), clean.rgb()) > 0).isEqualTo(rgb);
        assertThat(distance(sample.aux(), clean.aux()) > 0).isEqualTo(aux);
        assertThat(sample.label()).isSameAs(clean.label());
        assertThat(distance(clean.rgb(), SCENE.rgb()) + distance(clean.aux(), SCENE.aux()))
                .isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"LOW_LIGHT", "FOG", "NOISE", "MISALIGNMENT", "THERMAL_CONTRAST", "DEPTH_HOLES"})
    void whatIsRandomFollowsTheSamplesNameAndNotItsPlace(Corruption corruption) {
        Samples samples = corruption.apply(Fixtures.samples(SCENE, scene("b"), SCENE), 2);
        Sample first = samples.get(0);

        assertThat(distance(first.rgb(), samples.get(2).rgb())
                        + distance(first.aux(), samples.get(2).aux()))
                .isZero();
        assertThat(distance(first.rgb(), samples.get(1).rgb())
                        + distance(first.aux(), samples.get(1).aux()))
                .isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void evenOnePixelKeepsItsSize(Corruption corruption) {
        Sample sample = corrupt(
                corruption, new Sample("a", Fixtures.noise(1, 1, 1), Fixtures.noise(1, 7, 1), SCENE.label()), 5);

        assertThat(sample.rgb().pixels()).hasSize(3);
        assertThat(sample.aux().pixels()).hasSize(21);
    }

    @ParameterizedTest
    @CsvSource({"DEPTH_HOLES, 1, 0.1", "DEPTH_HOLES, 5, 0.5", "AUX_LOST, 1, 0.2", "AUX_LOST, 5, 1"})
    void theStatedShareOfThePictureIsLost(Corruption corruption, int severity, double share) {
        byte[] pixels = corrupt(corruption, SCENE, severity).aux().pixels();

        assertThat(IntStream.range(0, pixels.length).filter(i -> pixels[i] == 0).count() / (double) pixels.length)
                .isCloseTo(share, within(0.015));
    }

    @Test
    void misalignmentMovesTheCentreByAHundredthOfTheLongSideForEachSeverity() {
        Image ramps = Fixtures.image(201, 101, (x, y) -> x << 16 | y << 8);
        byte[] moved = corrupt(Corruption.MISALIGNMENT, new Sample("a", ramps, ramps, SCENE.label()), 5)
                .aux()
                .pixels();
        int centre = 3 * (50 * 201 + 100);

        assertThat(Math.hypot((moved[centre] & 255) - 100, (moved[centre + 1] & 255) - 50))
                .isCloseTo(10, within(0.8));
    }

    @Test
    void anUnknownSeverityIsRefused() {
        assertThatThrownBy(() -> Corruption.OVEREXPOSURE.apply(Fixtures.samples(), 6))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("1 to 5");
    }

    private static Sample scene(String name) {
        return new Sample(
                name,
                Fixtures.image(160, 120, (x, y) -> (30 + x) << 16 | (20 + y) << 8 | (x / 16 + y / 16) % 2 * 120),
                Fixtures.image(160, 120, (x, y) -> (20 + x / 2 + y / 2 + (x / 40 + y / 40) % 2 * 70) * 0x010101),
                Fixtures.mask(160, 120, (x, y) -> x));
    }

    private static Sample corrupt(Corruption corruption, Sample sample, int severity) {
        return corruption.apply(Fixtures.samples(sample), severity).get(0);
    }

    private static double distance(Image first, Image second) {
        return IntStream.range(0, first.pixels().length)
                .map(i -> Math.abs((first.pixels()[i] & 255) - (second.pixels()[i] & 255)))
                .average()
                .orElseThrow();
    }
}
