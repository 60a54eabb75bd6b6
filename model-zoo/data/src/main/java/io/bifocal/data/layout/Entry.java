package io.bifocal.data.layout;

import io.bifocal.data.label.Annotation;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files that belong together by name and have not been read yet. The name is unique within the split.
 *
 * @param rgb null if the dataset lacks that sensor; likewise {@code aux}
 * @param annotation its part of {@code label}, if that file labels many images
 */
public record Entry(
        String name,
        String split,
        List<String> scenes,
        @Nullable Path rgb,
        @Nullable Path aux,
        Path label,
        @Nullable Annotation annotation) {

    /** Those that are its own and are still to be read: the sensors', then the label's. */
    public List<Path> files() {
        return Stream.of(rgb, aux, annotation == null ? label : null)
                .filter(Objects::nonNull)
                .toList();
    }
}
