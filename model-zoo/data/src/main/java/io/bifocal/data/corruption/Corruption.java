package io.bifocal.data.corruption;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import io.bifocal.data.Seeds;
import io.bifocal.data.image.Image;
import java.util.random.RandomGenerator;

/** A way in which a sensor's picture goes wrong, at severities 1 to 5. Labels stay as they are. */
public enum Corruption {
    OVEREXPOSURE("overexposure", Struck.RGB),
    LOW_LIGHT("lowLight", Struck.RGB),
    FOG("fog", Struck.RGB),
    NOISE("noise", Struck.BOTH),
    BLUR("blur", Struck.BOTH),
    JPEG("jpeg", Struck.BOTH),
    MISALIGNMENT("misalignment", Struck.AUX),
    THERMAL_CONTRAST("thermalContrast", Struck.AUX),
    DEPTH_HOLES("depthHoles", Struck.AUX),
    RGB_LOST("rgbLost", Struck.RGB),
    AUX_LOST("auxLost", Struck.AUX);

    public static final int MAX_SEVERITY = 5;

    private enum Struck {
        RGB,
        AUX,
        BOTH
    }

    private final String key;
    private final Struck struck;

    Corruption(String key, Struck struck) {
        this.key = key;
        this.struck = struck;
    }

    /** Its name in experiment files and results. */
    public String key() {
        return key;
    }

    /**
     * The same samples, each corrupted at its own size when it is read. What is random depends on the sample's name
     * alone, so every model meets the same pictures, and a higher severity is more of the same damage.
     */
    public Samples apply(Samples samples, int severity) {
        if (severity < 1 || severity > MAX_SEVERITY) {
            throw new BadInputException(
                    "The severity of %s must be from 1 to %d, not %d.".formatted(key, MAX_SEVERITY, severity));
        }
        return new Samples() {
            @Override
            public int size() {
                return samples.size();
            }

            @Override
            public Sample get(int index) {
                Sample clean = samples.get(index);
                RandomGenerator random = Seeds.at(key.hashCode(), clean.name().hashCode());
                return new Sample(
                        clean.name(),
                        struck == Struck.AUX ? clean.rgb() : corrupt(clean.rgb(), true, severity, random),
                        struck == Struck.RGB ? clean.aux() : corrupt(clean.aux(), false, severity, random),
                        clean.label());
            }
        };
    }

    private Image corrupt(Image image, boolean colour, int severity, RandomGenerator random) {
        return switch (this) {
            case OVEREXPOSURE -> Overexposure.apply(image, severity);
            case LOW_LIGHT -> Signal.lowLight(image, severity, random);
            case FOG -> Signal.fog(image, severity, random);
            case NOISE -> Signal.noise(image, colour, severity, random);
            case BLUR -> Optics.blur(image, severity);
            case JPEG -> Transmission.jpeg(image, severity);
            case MISALIGNMENT -> Optics.misalign(image, severity, random);
            case THERMAL_CONTRAST -> Signal.fade(image, severity, random);
            case DEPTH_HOLES -> Transmission.holes(image, severity, random);
            case RGB_LOST, AUX_LOST -> Transmission.cutShort(image, severity);
        };
    }
}
