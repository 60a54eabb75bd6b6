package io.bifocal.data.layout;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files that belong together by name and have not been read yet. The name is unique within the split.
 *
 * @param rgb null if the dataset lacks that sensor; likewise {@code aux}
 */
public record Entry(
        String name,
        String split,
        List<String> scenes,
        @Nullable Path rgb,
        @Nullable Path aux,
        Path label) {
    public List<Path> files() {
        return Stream.of(rgb, aux, label).filter(Objects::nonNull).toList();
    }
}
