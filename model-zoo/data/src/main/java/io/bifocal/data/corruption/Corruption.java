package io.bifocal.data.corruption;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import java.util.Locale;

/** A way in which a sensor's picture goes wrong, at severities 1 to 5. Labels stay as they are. */
public enum Corruption {
    OVEREXPOSURE {
        @Override
        Sample corrupt(Sample sample, int severity) {
            return new Sample(sample.name(), Overexposure.apply(sample.rgb(), severity), sample.aux(), sample.label());
        }
    };

    public static final int MAX_SEVERITY = 5;

    abstract Sample corrupt(Sample sample, int severity);

    /** Its name in experiment files and results. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The same samples, each corrupted at its own size when it is read. */
    public Samples apply(Samples samples, int severity) {
        if (severity < 1 || severity > MAX_SEVERITY) {
            throw new BadInputException(
                    "The severity of %s must be from 1 to %d, not %d.".formatted(key(), MAX_SEVERITY, severity));
        }
        return new Samples() {
            @Override
            public int size() {
                return samples.size();
            }

            @Override
            public Sample get(int index) {
                return corrupt(samples.get(index), severity);
            }
        };
    }
}
