package io.bifocal.data.image;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.bifocal.data.BadInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a user has stated of the second sensor. A model must be given files that were read as its training files were,
 * so this travels with it.
 *
 * @param near how the files show what is near. Dark is inverted, so that a model always sees near as bright
 * @param range the two readings that become 0 and 255. Without it, a file of more than 8 bits is stretched over its own
 * @param homography nine numbers, row by row, that take a pixel of the sensor's file to one of the colour image's
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonPropertyOrder({"near", "range", "homography"})
public record Calibration(
        @Nullable Near near,
        @Nullable List<Double> range,
        @Nullable List<Double> homography) {
    public static final Calibration NONE = new Calibration(null, null, null);

    public enum Near {
        @JsonProperty("bright")
        BRIGHT,
        @JsonProperty("dark")
        DARK
    }

    public Calibration {
        if (range != null && !(range.size() == 2 && range.getFirst() < range.getLast())) {
            throw new BadInputException("range must be the lowest and the highest reading, as in [7000, 9000].");
        }
        if (homography != null && !(homography.size() == 9 && Math.abs(determinant(homography)) > 0)) {
            throw new BadInputException("homography must be three rows of three numbers that can be inverted.");
        }
    }

    public Calibration with(Near other) {
        return new Calibration(other, range, homography);
    }

    /** The sensor's file as a model sees it. Only a homography uses the colour image's size, which it then gives. */
    public Image apply(byte[] file, int rgbWidth, int rgbHeight) {
        ImageHeader.check(file);
        Image image;
        try (OpenCv decoded = OpenCv.decode(file)) {
            image = brightness(decoded);
        }
        if (homography == null) {
            return image;
        }
        requireOverlap(image.width(), image.height(), rgbWidth, rgbHeight);
        double[] matrix = homography.stream().mapToDouble(Double::doubleValue).toArray();
        try (OpenCv source = OpenCv.of(image.width(), image.height(), 3, image.pixels());
                OpenCv aligned = source.warped(matrix, rgbWidth, rgbHeight)) {
            return aligned.image();
        }
    }

    /** Refuses sizes for which the homography cannot have been made: the sensor's centre must land in the picture. */
    public void requireOverlap(int width, int height, int rgbWidth, int rgbHeight) {
        List<Double> h = homography;
        if (h == null) {
            return;
        }
        double scale = h.get(6) * width / 2 + h.get(7) * height / 2 + h.get(8);
        double x = (h.get(0) * width / 2 + h.get(1) * height / 2 + h.get(2)) / scale;
        double y = (h.get(3) * width / 2 + h.get(4) * height / 2 + h.get(5)) / scale;
        if (!(x > 0 && x < rgbWidth && y > 0 && y < rgbHeight)) {
            throw new BadInputException(
                    ("The homography takes the centre of this %d × %d image to (%.0f, %.0f), outside"
                                    + " the %d × %d colour image. It must map this sensor's pixels to the colour image's.")
                            .formatted(width, height, x, y, rgbWidth, rgbHeight));
        }
    }

    public String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    public static Calibration fromJson(String json) {
        return JsonMapper.shared().readValue(json, Calibration.class);
    }

    /** Everything but the homography. */
    Image brightness(OpenCv decoded) {
        boolean eightBits = decoded.hasEightBits();
        if (eightBits && range != null && range.getLast() > 255) {
            throw new BadInputException(("The sensor's range is stated as %s, but this file has 8 bits. Use the"
                            + " sensor's raw file, or remove the range.")
                    .formatted(range));
        }
        if (eightBits && range == null) {
            Image image = decoded.image();
            if (near == Near.DARK) {
                invert(image.pixels());
            }
            return image;
        }
        Levels levels = decoded.levels();
        byte[] values = range == null
                ? levels.stretched(near != null)
                : levels.bytes(range.getFirst().floatValue(), range.getLast().floatValue());
        if (near == Near.DARK) {
            invert(values);
            for (int i = 0; i < values.length; i++) {
                // A hole in a depth map reads 0 or NaN, and must not become the nearest thing in the picture.
                values[i] = levels.values()[i] > 0 ? values[i] : 0;
            }
        }
        return Image.of(levels.width(), levels.height(), values);
    }

    private static void invert(byte[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) ~values[i];
        }
    }

    private static double determinant(List<Double> h) {
        return h.get(0) * (h.get(4) * h.get(8) - h.get(5) * h.get(7))
                - h.get(1) * (h.get(3) * h.get(8) - h.get(5) * h.get(6))
                + h.get(2) * (h.get(3) * h.get(7) - h.get(4) * h.get(6));
    }
}
