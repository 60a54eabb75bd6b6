package io.bifocal.data.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.Fixtures;
import io.bifocal.data.image.Calibration.Near;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CalibrationTest {
    private static final Calibration DARK = Calibration.NONE.with(Near.DARK);

    @ParameterizedTest
    @ValueSource(ints = {DataBuffer.TYPE_USHORT, DataBuffer.TYPE_SHORT, DataBuffer.TYPE_FLOAT})
    void aStatedRangeGivesAReadingTheSameLevelInEveryImage(int type) throws IOException {
        var range = new Calibration(null, List.of(7000.0, 7255.0), null);

        assertThat(read(range, tiff(type, 7100, 7101))).containsExactly(100, 101);
        assertThat(read(range, tiff(type, 6000, 7100, 9000))).containsExactly(0, 100, 255);
    }

    @Test
    void floatsKeepTheirRangeBelowZeroAndAboveOne() throws IOException {
        assertThat(read(Calibration.NONE, tiff(DataBuffer.TYPE_FLOAT, -10, Float.NaN, 10, 41)))
                .containsExactly(0, 0, 100, 255);
    }

    @Test
    void invertedDepthKeepsItsHolesFar() throws IOException {
        assertThat(read(DARK, tiff(DataBuffer.TYPE_USHORT, 0, 1000, 1100, 1255, 65_535)))
                .containsExactly(0, 255, 155, 0, 0);
        assertThat(read(DARK, tiff(DataBuffer.TYPE_FLOAT, -1, Float.NaN, 1, 2, Float.POSITIVE_INFINITY)))
                .containsExactly(0, 0, 255, 0, 0);
        assertThat(read(DARK, tiff(DataBuffer.TYPE_BYTE, 0, 55))).containsExactly(255, 200);
    }

    @Test
    void falseColourStaysAsItIs() {
        Image thermal = Fixtures.noise(4, 3, 1);

        assertThat(ImageCodec.sensor(ImageCodec.png(thermal)).pixels()).isEqualTo(thermal.pixels());
    }

    @Test
    void aFileThatTheCalibrationCannotHaveBeenMadeForIsRefused() throws IOException {
        byte[] preview = tiff(DataBuffer.TYPE_BYTE, 1, 2);

        assertThatThrownBy(() -> read(new Calibration(null, List.of(7000.0, 9000.0), null), preview))
                .hasMessageContaining("8 bits");
        assertThatThrownBy(() -> shift(500).apply(preview, 8, 6)).hasMessageContaining("outside the 8 × 6");
    }

    @Test
    void aHomographyTakesTheSensorsPixelsToTheColourImages() {
        byte[] dot = ImageCodec.png(Fixtures.image(4, 4, (x, y) -> x == 1 && y == 2 ? 0xFF8000 : 0));

        assertThat(Calibration.fromJson(shift(3).toJson()).apply(dot, 8, 6).pixels())
                .isEqualTo(Fixtures.image(8, 6, (x, y) -> x == 4 && y == 2 ? 0xFF8000 : 0)
                        .pixels());
    }

    private static Calibration shift(double right) {
        return new Calibration(null, null, List.of(1.0, 0.0, right, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0));
    }

    private static int[] read(Calibration calibration, byte[] file) {
        byte[] pixels = calibration.apply(file, 1, 1).pixels();
        return IntStream.range(0, pixels.length / 3)
                .map(i -> pixels[3 * i] & 255)
                .toArray();
    }

    private static byte[] tiff(int type, float... row) throws IOException {
        var model = new ComponentColorModel(
                ColorSpace.getInstance(ColorSpace.CS_GRAY), false, false, ColorModel.OPAQUE, type);
        var image = new BufferedImage(model, model.createCompatibleWritableRaster(row.length, 1), false, null);
        image.getRaster().setSamples(0, 0, row.length, 1, 0, row);
        var file = new ByteArrayOutputStream();
        ImageIO.write(image, "tif", file);
        return file.toByteArray();
    }
}
