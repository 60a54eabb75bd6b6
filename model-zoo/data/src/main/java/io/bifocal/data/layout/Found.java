package io.bifocal.data.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file in some role, with what its path says of its sample.
 *
 * @param split null if the path names none; likewise {@code scene}
 * @param rank of the pattern that found it. For one sample, the lowest wins
 */
record Found(
        Source file,
        String name,
        @Nullable String split,
        @Nullable String scene,
        int rank) {

    /** Every placeholder but the split is a part of the name, which ends in {@code <name>}. */
    static Found of(FilePattern.Match match, int rank) {
        List<String> parts = new ArrayList<>();
        match.values().forEach((placeholder, value) -> {
            if (!placeholder.equals("split") && !placeholder.equals("name")) {
                parts.add(value);
            }
        });
        parts.add(Objects.requireNonNull(match.values().get("name")));
        return new Found(
                match.file(),
                String.join("/", parts),
                match.values().get("split"),
                match.values().get("scene"),
                rank);
    }

    /** The files of one role, with their splits as experiments will name them. */
    static List<Found> withSplitNames(List<Found> files) {
        Map<String, String> names = FolderName.splitNames(files.stream()
                .map(Found::split)
                .filter(Objects::nonNull)
                .distinct()
                .toList());
        return files.stream()
                .map(one -> new Found(
                        one.file, one.name, one.split == null ? null : names.get(one.split), one.scene, one.rank))
                .toList();
    }
}
