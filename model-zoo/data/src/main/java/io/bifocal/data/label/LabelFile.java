package io.bifocal.data.label;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A file that labels many images.
 *
 * @param images by what the file calls each
 * @param classes those that the file declares, in order of id
 */
public record LabelFile(Map<String, Annotation> images, List<String> classes) {
    public static LabelFile coco(Path file) {
        return Coco.read(file);
    }

    public static LabelFile vedai(Path file) {
        return Vedai.readAll(file);
    }

    /**
     * Whether this JSON file has COCO's lists. One that cannot be read is judged by its name, so that it is not missed.
     */
    public static boolean isCoco(Path file) {
        return Coco.holds(file);
    }

    public long boxes() {
        return images.values().stream().mapToLong(image -> image.marks().size()).sum();
    }
}
