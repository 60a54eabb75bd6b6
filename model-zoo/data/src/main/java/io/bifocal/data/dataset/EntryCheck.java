package io.bifocal.data.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.detection.Box;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.image.Calibration;
import io.bifocal.data.image.Glance;
import io.bifocal.data.layout.Entry;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one entry's files, once each, and gathers what is wrong with them. */
final class EntryCheck {
    /** Sensors of different resolution show the same view only if their shapes agree, up to rounding. */
    private static final double ASPECT_TOLERANCE = 0.02;

    private final Path root;
    private final Entry entry;
    private final Map<String, byte[]> files = new HashMap<>();
    private final List<Problem> problems = new ArrayList<>();

    private record Picture(Path file, String digest, int width, int height, Glance glance) {}

    EntryCheck(Path root, Entry entry) {
        this.root = root;
        this.entry = entry;
    }

    /** With no reader for boxes, the label is a mask. */
    CheckedEntry run(@Nullable YoloLabels labels) {
        Picture rgb = attempt(entry.rgb(), file -> picture(file, b -> Glance.colour(b, 0)));
        Picture aux = attempt(entry.aux(), file -> picture(file, b -> Glance.sensor(b, 0, Calibration.NONE)));
        Picture mask = labels == null ? attempt(entry.label(), this::mask) : null;
        List<Box> boxes = labels == null ? List.of() : attempt(entry.label(), labels::read);
        Picture view = entry.rgb() == null ? aux : rgb;
        if (rgb != null && aux != null) {
            compareShape(aux, rgb);
        }
        // Published copies stretch the pictures to a network's square and leave the masks at their own size.
        if (view != null && mask != null && view.width != view.height) {
            compareShape(mask, view);
        }
        if (view == null || boxes == null || !problems.isEmpty()) {
            return new CheckedEntry(new Outcome(null, null, List.copyOf(problems)), Map.of());
        }
        var sample = new SampleRecord(
                entry.name(),
                entry.split(),
                entry.scenes(),
                view.width,
                view.height,
                digest(rgb),
                digest(aux),
                digest(mask),
                boxes,
                null,
                null);
        return new CheckedEntry(
                new Outcome(
                        sample,
                        Traits.of(
                                rgb == null ? null : rgb.glance,
                                aux == null ? null : aux.glance,
                                mask == null ? null : mask.glance,
                                String.valueOf(entry.aux()).contains("depth"),
                                Map.of()),
                        List.of()),
                Map.copyOf(files));
    }

    private <T> @Nullable T attempt(@Nullable Path file, Function<Path, T> reader) {
        if (file == null) {
            return null;
        }
        try {
            return reader.apply(file);
        } catch (BadInputException e) {
            problems.add(Problem.at(root, file, Problem.Kind.UNREADABLE, String.valueOf(e.getMessage())));
            return null;
        }
    }

    private Picture picture(Path file, Function<byte[], Glance> decoder) {
        byte[] bytes = UserFiles.bytes(file, UserFiles.MAX_IMAGE_MEGABYTES);
        Glance image = decoder.apply(bytes);
        return new Picture(file, hash(file, bytes), image.width(), image.height(), image);
    }

    private Picture mask(Path file) {
        byte[] bytes = UserFiles.bytes(file, UserFiles.MAX_IMAGE_MEGABYTES);
        Glance mask = Glance.mask(bytes, 0);
        return new Picture(file, hash(file, bytes), mask.width(), mask.height(), mask);
    }

    private static @Nullable String digest(@Nullable Picture picture) {
        return picture == null ? null : picture.digest;
    }

    private String hash(Path file, byte[] bytes) {
        try {
            String digest = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
            files.put(digest, bytes);
            return digest;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256.", e);
        }
    }

    private void compareShape(Picture picture, Picture view) {
        double ratio = (double) picture.width * view.height / picture.height / view.width;
        if (Math.abs(ratio - 1) > ASPECT_TOLERANCE) {
            problems.add(Problem.at(
                    root,
                    picture.file,
                    Problem.Kind.UNREADABLE,
                    ("It is %d × %d but %s is %d × %d, another shape, so the two cannot be laid over each"
                                    + " other. Crop or rotate them to the same view.")
                            .formatted(
                                    picture.width,
                                    picture.height,
                                    root.relativize(view.file),
                                    view.width,
                                    view.height)));
        }
    }
}
