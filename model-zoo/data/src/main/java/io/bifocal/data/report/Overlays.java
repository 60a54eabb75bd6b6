package io.bifocal.data.report;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Sample;
import io.bifocal.data.Samples;
import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.detection.Box;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.ImageCodec;
import io.bifocal.data.image.Mask;
import io.bifocal.data.image.Outline;
import io.bifocal.data.layout.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws samples as a model will get them, with their labels, so that a person can see that they are read rightly. */
public final class Overlays {
    private static final int[] COLOURS = {0x00FF40, 0x00C8FF, 0xFFE000, 0xFF50FF, 0xFF8000, 0xFF3030, 0x9080FF, 0x00FFD0
    };
    private static final int IGNORED = 0xC0C0C0;

    /** Small pictures are enlarged to this, so that class names can be read. */
    private static final int MIN_WIDTH = 512;

    private Overlays() {}

    /** Writes up to {@code perSplit} samples, spread evenly over each split, and returns how many. */
    public static int write(DatasetFolder folder, int perSplit, Path out) throws IOException {
        if (out.toAbsolutePath()
                .normalize()
                .startsWith(folder.root().toAbsolutePath().normalize())) {
            throw new BadInputException(
                    "%s lies in the dataset, so the drawings would become part of it. Name another folder."
                            .formatted(out));
        }
        Map<String, List<Entry>> splits = folder.entries().stream()
                .collect(Collectors.groupingBy(Entry::split, TreeMap::new, Collectors.toList()));
        Files.createDirectories(out);
        int written = 0;
        for (var split : splits.entrySet()) {
            List<Entry> entries = split.getValue();
            int count = Math.min(perSplit, entries.size());
            Samples samples = folder.samples(IntStream.range(0, count)
                    .mapToObj(i -> entries.get((int) ((long) i * entries.size() / count)))
                    .toList());
            for (int i = 0; i < samples.size(); i++, written++) {
                Sample sample = samples.get(i);
                Path file = out.resolve(split.getKey() + "_" + sample.name().replace('/', '_') + ".jpg");
                Files.write(file, ImageCodec.jpeg(draw(sample, folder.classes()), 90));
            }
        }
        return written;
    }

    /** The colour image beside the second sensor's, each with the boxes or with the mask's edge. */
    public static Image draw(Sample sample, List<String> classes) {
        int width = Math.max(sample.rgb().width(), MIN_WIDTH);
        int height =
                Math.clamp((long) sample.rgb().height() * width / sample.rgb().width(), 1, 32_768);
        byte[] pixels = new byte[2 * width * height * 3];
        List<Outline> outlines = new ArrayList<>();
        for (int half = 0; half < 2; half++) {
            byte[] part = (half == 0 ? sample.rgb() : sample.aux())
                    .resized(width, height)
                    .pixels();
            for (int y = 0; y < height; y++) {
                System.arraycopy(part, y * width * 3, pixels, (2 * y + half) * width * 3, width * 3);
            }
            if (sample.label() instanceof Boxes(List<Box> boxes)) {
                for (Box box : boxes) {
                    outlines.add(new Outline(
                            (int) ((half + box.x1()) * width),
                            (int) (box.y1() * height),
                            (int) ((half + box.x2()) * width),
                            (int) (box.y2() * height),
                            box.counts() ? COLOURS[box.classId() % COLOURS.length] : IGNORED,
                            box.counts() ? classes.get(box.classId()) : "ignored"));
                }
            }
        }
        if (sample.label() instanceof Mask mask) {
            drawEdge(mask.resized(width, height), pixels);
        }
        return Outline.draw(new Image(2 * width, height, pixels), outlines);
    }

    private static void drawEdge(Mask mask, byte[] pixels) {
        int width = mask.width();
        for (int y = 0; y < mask.height(); y++) {
            for (int x = 0; x < width; x++) {
                int at = y * width + x;
                boolean edge = (x >= 2 && mask.isObject(at) != mask.isObject(at - 2))
                        || (y >= 2 && mask.isObject(at) != mask.isObject(at - 2 * width));
                for (int channel = 0; edge && channel < 6; channel++) {
                    pixels[3 * ((2 * y + channel / 3) * width + x) + channel % 3] = (byte) (channel % 3 == 1 ? 255 : 0);
                }
            }
        }
    }
}
