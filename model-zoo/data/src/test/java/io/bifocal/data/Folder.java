package io.bifocal.data;

import io.bifocal.data.dataset.DatasetFolder;
import io.bifocal.data.detection.Box;
import io.bifocal.data.detection.Boxes;
import io.bifocal.data.image.Image;
import io.bifocal.data.image.ImageCodec;
import io.bifocal.data.report.DatasetReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** A generated dataset folder. */
public record Folder(Path root) {
    /** Makes each path, between spaces: a small picture, or a label file with one person. */
    public Folder with(String paths) {
        for (String path : paths.strip().split("\\s+", -1)) {
            if (path.endsWith(".txt")) {
                text(path, "0 0.5 0.5 0.5 0.5");
            } else if (path.endsWith(".xml")) {
                text(path, voc(8, 6, object("person", 2, 1, 6, 5)));
            } else {
                picture(path, 8, 6);
            }
        }
        return this;
    }

    /** Grey noise that no other path has. It is a PNG whatever its name. */
    public Folder picture(String path, int width, int height) {
        var random = new Random(path.hashCode() * 0x9E3779B97F4A7C15L);
        return image(
                path,
                Image.of(
                        width,
                        height,
                        Fixtures.mask(width, height, (_, _) -> random.nextInt(256))
                                .values()));
    }

    public Folder image(String path, Image image) {
        return bytes(path, ImageCodec.png(image));
    }

    public Folder text(String path, String text) {
        return bytes(path, text.getBytes(StandardCharsets.UTF_8));
    }

    public Folder yaml(String text) {
        return text("dataset.yaml", text);
    }

    public Folder bytes(String path, byte[] bytes) {
        try {
            Files.createDirectories(root.resolve(path).getParent());
            Files.write(root.resolve(path), bytes);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public DatasetFolder open() {
        return DatasetFolder.open(root);
    }

    public DatasetReport report() {
        return DatasetReport.of(open());
    }

    /** Each entry as split:name, then its scenes in brackets if it has any. */
    public String entries() {
        return open().entries().stream()
                .map(entry ->
                        entry.split() + ":" + entry.name() + (entry.scenes().isEmpty() ? "" : entry.scenes()))
                .collect(Collectors.joining(" "));
    }

    /** Each box of a split's first sample, as its class, its corners in pixels and any special kind. */
    public List<String> boxes(String split) {
        return boxes(open(), split, 0);
    }

    public static List<String> boxes(DatasetFolder folder, String split, int index) {
        Sample sample = folder.samples(split).get(index);
        int width = sample.rgb().width();
        int height = sample.rgb().height();
        return ((Boxes) sample.label())
                .boxes().stream()
                        .map(box -> "%s %d %d %d %d%s"
                                .formatted(
                                        folder.classes().get(box.classId()),
                                        Math.round(box.x1() * width),
                                        Math.round(box.y1() * height),
                                        Math.round(box.x2() * width),
                                        Math.round(box.y2() * height),
                                        box.kind() == Box.Kind.OBJECT ? "" : " " + box.kind()))
                        .toList();
    }

    public static String voc(int width, int height, String... objects) {
        return "<annotation><size><width>%d</width><height>%d</height></size>%s</annotation>"
                .formatted(width, height, String.join("", objects));
    }

    public static String object(String name, int x1, int y1, int x2, int y2) {
        return "<object><name>%s</name><bndbox><xmin>%d</xmin><ymin>%d</ymin><xmax>%d</xmax><ymax>%d</ymax></bndbox></object>"
                .formatted(name, x1, y1, x2, y2);
    }
}
