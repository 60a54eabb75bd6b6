package io.bifocal.data.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.image.Calibration;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.ImageCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Samples decoded, at their own size and each time they are asked for, from files that are found by digest. */
public final class StoredSamples implements Samples {
    private final List<SampleRecord> records;
    private final Function<String, Path> fileOfDigest;

    public StoredSamples(List<SampleRecord> records, Function<String, Path> fileOfDigest) {
        this.records = List.copyOf(records);
        this.fileOfDigest = fileOfDigest;
    }

    @Override
    public int size() {
        return records.size();
    }

    @Override
    public Sample get(int index) {
        SampleRecord stored = records.get(index);
        String mask = stored.mask();
        int border = Objects.requireNonNullElse(stored.border(), 0);
        Calibration calibration = Objects.requireNonNullElse(stored.calibration(), Calibration.NONE);
        int width = stored.width() + 2 * border;
        int height = stored.height() + 2 * border;
        return new Sample(
                stored.name(),
                picture(stored, stored.rgb(), file -> ImageCodec.colour(file).inside(border)),
                picture(
                        stored,
                        stored.aux(),
                        file -> calibration.apply(file, width, height).inside(border)),
                mask == null
                        ? new Boxes(stored.boxes())
                        : read(stored, mask, ImageCodec::mask).inside(border));
    }

    private Image picture(SampleRecord stored, @Nullable String digest, Function<byte[], Image> decoder) {
        return digest == null
                ? new Image(stored.width(), stored.height(), new byte[stored.width() * stored.height() * 3])
                : read(stored, digest, decoder);
    }

    private <T> T read(SampleRecord stored, String digest, Function<byte[], T> decoder) {
        Path file = fileOfDigest.apply(digest);
        try {
            return decoder.apply(Files.readAllBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read %s of sample %s.".formatted(file, stored.name()), e);
        } catch (BadInputException e) {
            throw new BadInputException("%s of sample %s: %s".formatted(file, stored.name(), e.getMessage()), e);
        }
    }
}
