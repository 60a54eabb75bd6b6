package io.bifocal.data.scene;

import static java.util.stream.Collectors.joining;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import io.bifocal.data.Seeds;
import io.bifocal.data.Task;
import io.bifocal.data.Tasks;
import io.bifocal.data.detection.Box;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.image.ImageCodec;
import io.bifocal.data.image.Mask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded street scenes of {@code side} × {@code side} pixels, by day and by night in turn. Some figures show in only
 * one sensor, so a model needs both to find them all.
 */
public record SceneGenerator(Task task, int side, long seed) {
    /** The detection classes, in order of id. */
    public static final List<String> CLASSES = Prop.classNames();

    private static final int MIN_SIDE = 16;
    private static final int MAX_SIDE = 4096;

    public SceneGenerator {
        if (side < MIN_SIDE || side > MAX_SIDE) {
            throw new BadInputException(
                    "Generated scenes are %d to %d pixels a side, not %d.".formatted(MIN_SIDE, MAX_SIDE, side));
        }
    }

    /** Scenes drawn when they are asked for. Splits of different names share none. */
    public Samples samples(String split, int count) {
        return new Samples() {
            @Override
            public int size() {
                return count;
            }

            @Override
            public Sample get(int index) {
                boolean night = index % 2 == 1;
                return new Scene(Seeds.at(seed, split.hashCode(), index), isSaliency(), night)
                        .render(String.format(Locale.ROOT, "%s_%05d%s", split, index, night ? "N" : "D"), side);
            }
        };
    }

    /** Writes a dataset with the splits {@code train} and {@code test} into a new or empty folder. */
    public void write(Path folder, int train, int test) {
        try (Stream<Path> present = Files.list(Files.createDirectories(folder))) {
            if (present.findAny().isPresent()) {
                throw new BadInputException("%s is not empty. Generate scenes into a new folder.".formatted(folder));
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot create " + folder, e);
        }
        if (!isSaliency()) {
            save(folder, "classes.txt", text(CLASSES.stream()));
        }
        writeSplit(folder, "train", train);
        writeSplit(folder, "test", test);
    }

    private boolean isSaliency() {
        return task.name().equals(Tasks.SALIENCY.name());
    }

    private void writeSplit(Path root, String split, int count) {
        Path folder = root.resolve(split);
        IntStream.range(0, count)
                .parallel()
                .mapToObj(samples(split, count)::get)
                .forEach(sample -> {
                    String png = sample.name() + ".png";
                    save(folder.resolve(isSaliency() ? "RGB" : "vi"), png, ImageCodec.png(sample.rgb()));
                    save(folder.resolve(isSaliency() ? "T" : "ir"), png, ImageCodec.png(sample.aux()));
                    if (sample.label() instanceof Boxes(List<Box> boxes)) {
                        save(
                                folder.resolve("labels"),
                                sample.name() + ".txt",
                                text(boxes.stream().map(SceneGenerator::yolo)));
                    } else {
                        save(folder.resolve("GT"), png, ImageCodec.png((Mask) sample.label()));
                    }
                });
    }

    private static String yolo(Box box) {
        return String.format(
                Locale.ROOT,
                "%d %.6f %.6f %.6f %.6f",
                box.classId(),
                (box.x1() + box.x2()) / 2,
                (box.y1() + box.y2()) / 2,
                box.x2() - box.x1(),
                box.y2() - box.y1());
    }

    private static byte[] text(Stream<String> lines) {
        return lines.collect(joining("\n", "", "\n")).getBytes(StandardCharsets.UTF_8);
    }

    private static void save(Path folder, String name, byte[] content) {
        try {
            Files.write(Files.createDirectories(folder).resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write " + folder.resolve(name), e);
        }
    }
}
