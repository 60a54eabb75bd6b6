package io.bifocal.data.image;

import static java.awt.image.BufferedImage.TYPE_BYTE_BINARY;
import static java.awt.image.BufferedImage.TYPE_BYTE_GRAY;
import static java.awt.image.BufferedImage.TYPE_BYTE_INDEXED;
import static java.awt.image.BufferedImage.TYPE_INT_ARGB;
import static java.awt.image.BufferedImage.TYPE_INT_RGB;
import static java.awt.image.BufferedImage.TYPE_USHORT_GRAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Fixtures;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageCodecTest {
    private static final byte[] OBJECT_ON_THE_RIGHT = {0, (byte) 255};

    @Test
    void channelsAreRedGreenBlueAndAlphaIsIgnored() throws IOException {
        assertThat(ImageCodec.colour(colours(TYPE_INT_ARGB, 0x80_0A141E)).pixels())
                .containsExactly(10, 20, 30);
    }

    @Test
    void aPngComesBackAsItWasWritten() {
        Image image = Fixtures.noise(7, 5, 1);

        assertThat(ImageCodec.colour(ImageCodec.png(image)))
                .usingRecursiveComparison()
                .isEqualTo(image);
    }

    @Test
    void aSixteenBitSensorIsStretchedOverItsReadings() throws IOException {
        Image image = ImageCodec.sensor(levels(TYPE_USHORT_GRAY, 0, 7000, 7100, 7255, 65_535));

        assertThat(image.pixels()).containsExactly(0, 0, 0, 0, 0, 0, 100, 100, 100, -1, -1, -1, -1, -1, -1);
    }

    @Test
    void sixteenBitColourIsScaledUnlessItsWhiteIsUnknown() throws IOException {
        assertThat(ImageCodec.colour(levels(TYPE_USHORT_GRAY, 100 * 257)).pixels())
                .containsOnly(100);
        byte[] twelveBits = levels(TYPE_USHORT_GRAY, 4095);
        assertThatThrownBy(() -> ImageCodec.colour(twelveBits)).hasMessageContaining("white is unknown");
    }

    @Test
    void masksOfEveryDepthMeanTheSame() throws IOException {
        assertThat(new byte[][] {
                    levels(TYPE_BYTE_BINARY, 0, 1),
                    levels(TYPE_BYTE_GRAY, 0, 1),
                    levels(TYPE_BYTE_GRAY, 0, 255),
                    levels(TYPE_USHORT_GRAY, 0, 255),
                    levels(TYPE_USHORT_GRAY, 0, 65_535),
                    colours(TYPE_BYTE_INDEXED, 0xFF000000, 0xFFFFFFFF),
                    palette(0x000000, 0x800000),
                    colours(TYPE_INT_RGB, 0x000000, 0x00FF00),
                    colours(TYPE_INT_ARGB, 0xFF000000, 0xFFFFFFFF),
                    colours(TYPE_INT_ARGB, 0x00FFFFFF, 0xFFFFFFFF),
                    colours(TYPE_INT_ARGB, 0x00000000, 0xFF000000)
                })
                .satisfies(files -> assertThat(Arrays.stream(files)
                                .map(file -> ImageCodec.mask(file).values()))
                        .containsOnly(OBJECT_ON_THE_RIGHT));
    }

    @Test
    void softEdgesAreKept() throws IOException {
        assertThat(ImageCodec.mask(levels(TYPE_BYTE_GRAY, 0, 100, 255)).values())
                .containsExactly(0, 100, -1);
    }

    @Test
    void noiseInAMaskIsNoObject() throws IOException {
        Mask mask = ImageCodec.mask(colours(TYPE_INT_RGB, 0x030105, 0xFAFFF7));

        assertThat(mask.isObject(0)).isFalse();
        assertThat(mask.isObject(1)).isTrue();
    }

    @Test
    void aMaskOfClassIdsIsRefusedButABlankOneIsNot() throws IOException {
        byte[] ids = levels(TYPE_BYTE_GRAY, 0, 1, 2);

        assertThatThrownBy(() -> ImageCodec.mask(ids)).hasMessageContaining("white on black");
        assertThatThrownBy(() -> Glance.mask(ids, 0)).hasMessageContaining("white on black");
        assertThat(ImageCodec.mask(levels(TYPE_BYTE_GRAY, 0, 0)).values()).containsOnly(0);
    }

    @Test
    void exifRotationIsApplied() throws IOException {
        var wide = new BufferedImage(32, 16, TYPE_BYTE_GRAY);
        wide.getRaster()
                .setSamples(0, 0, 16, 16, 0, new Random(1).ints(256, 250, 256).toArray());
        byte[] jpeg = encode(wide, "jpg");
        // An APP1 segment whose one tag is orientation 6: turn clockwise.
        byte[] exif =
                HexFormat.of().parseHex("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000");
        Image image = ImageCodec.colour(ByteBuffer.allocate(jpeg.length + exif.length)
                .put(jpeg, 0, 2)
                .put(exif)
                .put(jpeg, 2, jpeg.length - 2)
                .array());

        assertThat(image.width()).isEqualTo(16);
        assertThat(image.pixels()[3 * 15] & 255).as("top right").isGreaterThan(200);
        assertThat(image.pixels()[3 * 16 * 31] & 255).as("bottom left").isLessThan(50);
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpg", "bmp", "tif"})
    void aFileCutShortIsRefused(String format) throws IOException {
        var noise = new BufferedImage(64, 64, TYPE_INT_RGB);
        noise.setRGB(0, 0, 64, 64, new Random(1).ints(64 * 64).toArray(), 0, 64);
        byte[] file = encode(noise, format);

        assertThat(ImageCodec.colour(file).width()).isEqualTo(64);
        for (int length : new int[] {20, file.length - 100}) {
            assertThatThrownBy(() -> ImageCodec.colour(Arrays.copyOf(file, length)))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("cut short");
        }
    }

    @Test
    void tooManyPixelsAreRefusedFromTheHeaderAlone() throws IOException {
        byte[] file = levels(TYPE_BYTE_GRAY, 0);
        ByteBuffer.wrap(file).putInt(16, 20_000).putInt(20, 20_000);

        assertThatThrownBy(() -> ImageCodec.sensor(file)).hasMessageContainingAll("20000 × 20000", "50 megapixels");

        byte[] jpeg = ImageCodec.jpeg(Fixtures.noise(8, 6, 1), 50);
        int frame = HexFormat.of().formatHex(jpeg).indexOf("ffc0") / 2;
        ByteBuffer.wrap(jpeg).putShort(frame + 5, (short) 9000).putShort(frame + 7, (short) 8000);
        assertThatThrownBy(() -> ImageCodec.colour(jpeg)).hasMessageContaining("8000 × 9000");
    }

    private static byte[] levels(int type, int... row) throws IOException {
        var image = new BufferedImage(row.length, 1, type);
        image.getRaster().setSamples(0, 0, row.length, 1, 0, row);
        return encode(image, "png");
    }

    /** As labelling tools save a mask: indices 0 and 1, with a colour for each. */
    private static byte[] palette(int... colours) throws IOException {
        var model = new IndexColorModel(8, 2, colours, 0, false, -1, DataBuffer.TYPE_BYTE);
        var image = new BufferedImage(2, 1, TYPE_BYTE_INDEXED, model);
        image.getRaster().setSample(1, 0, 0, 1);
        return encode(image, "png");
    }

    private static byte[] colours(int type, int... row) throws IOException {
        var image = new BufferedImage(row.length, 1, type);
        image.setRGB(0, 0, row.length, 1, row, 0, row.length);
        return encode(image, "png");
    }

    private static byte[] encode(BufferedImage image, String format) throws IOException {
        var file = new ByteArrayOutputStream();
        ImageIO.write(image, format, file);
        return file.toByteArray();
    }
}
