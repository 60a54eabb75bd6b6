package io.bifocal.data.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.Problem.Kind;
import io.bifocal.data.detection.Box;
import io.bifocal.data.files.Sha256;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.image.Calibration;
import io.bifocal.data.image.Glance;
import io.bifocal.data.label.Annotation;
import io.bifocal.data.label.BadLabelException;
import io.bifocal.data.label.LabelRules;
import io.bifocal.data.layout.Entry;
import io.bifocal.data.layout.Reading;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one entry's files, once each, and gathers what is wrong with them. */
final class EntryCheck {
    /** Sensors of different resolution show the same view only if their shapes agree, up to rounding. */
    private static final double ASPECT_TOLERANCE = 0.02;

    private final Path root;
    private final Reading reading;
    private final Entry entry;
    private final int border;
    private final Map<String, byte[]> files = new HashMap<>();
    private final Map<String, Integer> changes = new TreeMap<>();
    private final List<Problem> problems = new ArrayList<>();

    private record Picture(Path file, String digest, Glance glance, int width, int height) {}

    EntryCheck(Path root, Reading reading, Entry entry) {
        this.root = root;
        this.reading = reading;
        this.entry = entry;
        this.border = reading.border().pixels();
    }

    CheckedEntry run() {
        LabelRules rules = reading.labels();
        Picture rgb = picture(entry.rgb(), file -> Glance.colour(file, border));
        Picture aux = picture(entry.aux(), file -> Glance.sensor(file, border, reading.calibration()));
        Picture mask = picture(rules == null ? entry.label() : null, file -> Glance.mask(file, border));
        Picture view = entry.rgb() == null ? aux : rgb;
        if (view == null) {
            return failure();
        }
        checkBorder(view);
        if (aux != null) {
            compareSensors(aux, view);
        }
        // Published copies stretch the pictures to a network's square and leave the masks at their own size.
        if (mask != null && (view.width != view.height || border > 0)) {
            compareShape(mask, view);
        }
        List<Box> boxes = rules == null ? List.of() : boxes(rules, view);
        if (!problems.isEmpty()) {
            return failure();
        }
        var sample = new SampleRecord(
                entry.name(),
                entry.split(),
                entry.scenes(),
                view.width - 2 * border,
                view.height - 2 * border,
                rgb == null ? null : rgb.digest,
                aux == null ? null : aux.digest,
                mask == null ? null : mask.digest,
                boxes,
                border == 0 ? null : border,
                null);
        Traits traits = Traits.of(glance(rgb), glance(aux), glance(mask), reading.depth(), changes);
        return new CheckedEntry(new Outcome(sample.with(reading.calibration()), traits, List.of()), Map.copyOf(files));
    }

    private CheckedEntry failure() {
        return new CheckedEntry(new Outcome(null, null, List.copyOf(problems)), Map.of());
    }

    private @Nullable Picture picture(@Nullable Path file, Function<byte[], Glance> decoder) {
        if (file == null) {
            return null;
        }
        try {
            byte[] bytes = UserFiles.bytes(file, UserFiles.MAX_IMAGE_MEGABYTES);
            Glance glance = decoder.apply(bytes);
            String digest = Sha256.of(bytes);
            files.put(digest, bytes);
            return new Picture(file, digest, glance, glance.width(), glance.height());
        } catch (BadInputException e) {
            report(file, Kind.UNREADABLE, String.valueOf(e.getMessage()));
            return null;
        }
    }

    private static @Nullable Glance glance(@Nullable Picture picture) {
        return picture == null ? null : picture.glance;
    }

    private List<Box> boxes(LabelRules rules, Picture view) {
        Annotation shared = entry.annotation();
        try {
            var frame = new LabelRules.Frame(view.width, view.height, border, entry.split());
            return rules.boxes(shared != null ? shared : rules.read(entry.label()), frame, changes);
        } catch (BadInputException e) {
            report(
                    entry.label(),
                    e instanceof BadLabelException label ? label.kind() : Kind.BAD_LABEL,
                    (shared != null ? "For " + root.relativize(view.file) + ": " : "") + e.getMessage());
            return List.of();
        }
    }

    private void checkBorder(Picture view) {
        List<Integer> size = reading.border().size();
        if (border > 0 && !size.isEmpty() && !size.equals(List.of(view.width, view.height))) {
            report(
                    view.file,
                    Kind.OTHER_SHAPE,
                    ("It is %d × %d, but with its border it should be %d × %d. If the border has been cut off, write"
                                    + " `border: 0` in dataset.yaml.")
                            .formatted(view.width, view.height, size.getFirst(), size.getLast()));
        }
    }

    private void compareSensors(Picture aux, Picture view) {
        Calibration calibration = reading.calibration();
        if (entry.rgb() != null && aux.digest.equals(view.digest)) {
            report(
                    aux.file,
                    Kind.IDENTICAL_SENSORS,
                    "It is the same file as %s. Put the second sensor's image here."
                            .formatted(root.relativize(view.file)));
        } else if (calibration.homography() == null) {
            compareShape(aux, view);
        } else {
            try {
                calibration.requireOverlap(aux.width, aux.height, view.width, view.height);
            } catch (BadInputException e) {
                report(aux.file, Kind.OTHER_SHAPE, String.valueOf(e.getMessage()));
            }
        }
    }

    /** A border is in pixels, so with one the sizes must be equal. */
    private void compareShape(Picture picture, Picture view) {
        double ratio = (double) picture.width * view.height / picture.height / view.width;
        if (Math.abs(ratio - 1) > ASPECT_TOLERANCE || (border > 0 && picture.width != view.width)) {
            report(
                    picture.file,
                    Kind.OTHER_SHAPE,
                    "It is %d × %d but %s is %d × %d, so the two cannot be laid over each other. Crop or rotate them to the same view%s."
                            .formatted(
                                    picture.width,
                                    picture.height,
                                    root.relativize(view.file),
                                    view.width,
                                    view.height,
                                    picture.file.equals(entry.aux())
                                            ? ", or give a `homography` in dataset.yaml"
                                            : ""));
        }
    }

    private void report(Path file, Kind kind, String message) {
        problems.add(Problem.at(root, file, kind, message));
    }
}
