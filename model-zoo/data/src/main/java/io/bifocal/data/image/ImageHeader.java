package io.bifocal.data.image;

import io.bifocal.data.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.Locale;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** What a file says of itself, read before any memory is spent on its pixels. */
record ImageHeader(boolean transparent) {
    static final String DAMAGED = "The image is cut short or damaged. Copy it again from its source.";

    private static final long MAX_PIXELS = 50_000_000;
    private static final int MAX_SIDE = 32_768;
    private static final Set<String> FORMATS = Set.of("png", "jpeg", "bmp", "tif");

    /** Refuses other formats, and sizes past the limits. */
    static ImageHeader check(byte[] file) {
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
