package io.bifocal.data.layout;

import io.bifocal.data.files.UserFiles;
import java.nio.file.Path;
import java.util.Set;

/**
 * A file of a dataset's folder.
 *
 * @param folder from the dataset's top, with slashes; empty at the top
 * @param extension in lower case, without its dot
 */
record Source(Path path, String folder, String stem, String extension) {
    static final Set<String> IMAGES = Set.of("png", "jpg", "jpeg", "bmp", "tif", "tiff");
    static final Set<String> LABELS = Set.of("txt", "xml");
    static final Set<String> LISTS = Set.of("txt", "json", "csv", "tsv", "lst");

    /** Pictures that cannot be read, and so must not be passed over as documents are. */
    static final Set<String> FOREIGN =
            Set.of("webp", "gif", "heic", "avif", "pgm", "ppm", "pfm", "exr", "raw", "dng", "mat", "npy", "npz", "h5");

    private static final Set<String> NO_SAMPLE = Set.of(
            "readme", "license", "licence", "classes", "labels", "train", "val", "valid", "test", "trainval", "all");

    static Source of(Path path, String folder) {
        String name = path.getFileName().toString();
        int dot = name.lastIndexOf('.');
        return dot < 0
                ? new Source(path, folder, name, "")
                : new Source(path, folder, name.substring(0, dot), UserFiles.lower(name.substring(dot + 1)));
    }

    /** The text without an extension that a dataset's files may have. */
    static String withoutExtension(String text) {
        String extension = UserFiles.lower(text.substring(text.lastIndexOf('.') + 1));
        boolean known = IMAGES.contains(extension) || LABELS.contains(extension) || LISTS.contains(extension);
        return known && text.contains(".") ? text.substring(0, text.lastIndexOf('.')) : text;
    }

    boolean isPicture() {
        return IMAGES.contains(extension) || FOREIGN.contains(extension);
    }

    boolean isDescription() {
        return stem.equalsIgnoreCase("dataset") && (extension.equals("yaml") || extension.equals("yml"));
    }

    /** A list or a document that people keep among their label files. */
    boolean isDocument() {
        return extension.equals("txt") && NO_SAMPLE.contains(UserFiles.lower(stem));
    }

    @Override
    public String toString() {
        return (folder.isEmpty() ? "" : folder + "/") + path.getFileName();
    }
}
