package io.bifocal.data.layout;

import io.bifocal.data.label.Annotation;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A sample while its files, splits and scenes are being gathered. It may yet lack files. */
final class Draft {
    final String name;

    /** The one that the path of its first file names. */
    final @Nullable String folderSplit;

    /** The part of its name that is a scene, or empty. */
    final String sceneFolder;

    final Map<Role, Source> files = new EnumMap<>(Role.class);

    /** More than one if lists disagree, so that the report and experiments see the leak. */
    final SortedSet<String> splits = new TreeSet<>();

    final SortedSet<String> scenes = new TreeSet<>();

    /** Why its files cannot be told from others'. */
    final List<String> doubts = new ArrayList<>();

    @Nullable
    Annotation annotation;

    Draft(Found first) {
        name = first.name();
        folderSplit = first.split();
        sceneFolder = Objects.requireNonNullElse(first.scene(), "");
    }

    Source firstFile() {
        return files.values().iterator().next();
    }
}
