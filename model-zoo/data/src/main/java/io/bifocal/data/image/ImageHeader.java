package io.bifocal.data.image;

import io.bifocal.data.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Locale;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.jspecify.annotations.Nullable;

/** What a file says of itself, read before any memory is spent on its pixels. */
record ImageHeader(boolean transparent) {
    static final String DAMAGED = "The image is cut short or damaged. Copy it again from its source.";

    private static final long MAX_PIXELS = 50_000_000;
    private static final int MAX_SIDE = 32_768;
    private static final Set<String> FORMATS = Set.of("png", "jpeg", "bmp", "tif");

    private static final long PNG = 0x89504E470D0A1A0AL;
    private static final int IHDR = 0x49484452;
    private static final int IDAT = 0x49444154;
    private static final int JPEG = 0xFFD8;

    /** Refuses other formats, and sizes past the limits. */
    static ImageHeader check(byte[] file) {
        ImageHeader plain = ofPlainFile(ByteBuffer.wrap(file));
        if (plain != null) {
            return plain;
        }
        var stream = new MemoryCacheImageInputStream(new ByteArrayInputStream(file));
        Iterator<ImageReader> readers = ImageIO.getImageReaders(stream);
        if (!readers.hasNext()) {
            throw notAnImage();
        }
        ImageReader reader = readers.next();
        try (stream) {
            String format = reader.getFormatName().toLowerCase(Locale.ROOT);
            if (!FORMATS.contains(format)) {
                throw notAnImage();
            }
            reader.setInput(stream, true, true);
            checkSize(reader.getWidth(0), reader.getHeight(0));
            return new ImageHeader(!format.equals("jpeg")
                    && reader.getImageTypes(0).next().getColorModel().hasAlpha());
        } catch (BadInputException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // ImageIO's readers meet a malformed header with all manner of unchecked exceptions.
            throw new BadInputException(DAMAGED, e);
        } finally {
            reader.dispose();
        }
    }

    /** ImageIO takes a tenth as long over a header as decoding takes, so the two common formats go without it. */
    private static @Nullable ImageHeader ofPlainFile(ByteBuffer file) {
        if (file.limit() < 64) {
            return null;
        }
        // Grey or RGB, and the pixels follow at once, so no chunk can add transparency.
        if (file.getLong(0) == PNG && file.getInt(12) == IHDR && (file.get(25) | 2) == 2 && file.getInt(37) == IDAT) {
            checkSize(file.getInt(16), file.getInt(20));
            return new ImageHeader(false);
        }
        int at = file.getChar(0) == JPEG ? 2 : file.limit();
        for (; at < file.limit() - 9; at += 2 + file.getChar(at + 2)) {
            int marker = file.getChar(at);
            if (marker >= 0xFFC0 && marker <= 0xFFC2) {
                checkSize(file.getChar(at + 7), file.getChar(at + 5));
                return new ImageHeader(false);
            }
            // Only tables and metadata are stepped over.
            if (marker != 0xFFDB && marker != 0xFFC4 && marker != 0xFFFE && marker >> 4 != 0xFFE) {
                break;
            }
        }
        return null;
    }

    private static void checkSize(int width, int height) {
        if ((long) width * height > MAX_PIXELS || Math.max(width, height) > MAX_SIDE) {
            throw new BadInputException(
                    "The image is %d × %d; the limits are %d megapixels and %d pixels a side. Shrink or tile it."
                            .formatted(width, height, MAX_PIXELS / 1_000_000, MAX_SIDE));
        }
    }

    private static BadInputException notAnImage() {
        return new BadInputException("The file is not a PNG, JPEG, BMP or TIFF image. Save it as one of those.");
    }
}
