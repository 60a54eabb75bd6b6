package io.bifocal.models;

import java.util.Locale;
import java.util.Map;

/**
 * What a paper reports for its full-size model on a public test split.
 *
 * @param images in that split
 * @param source the paper and its table
 * @param metrics under the names of ours that measure the same
 */
public record Published(String dataset, int images, String source, Map<String, Double> metrics) {
    /** The papers list no file names, so a split is known by its dataset's name and its size. */
    boolean isOf(String otherDataset, int otherImages) {
        return images == otherImages && plain(dataset).equals(plain(otherDataset));
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_. ]", "");
    }
}
