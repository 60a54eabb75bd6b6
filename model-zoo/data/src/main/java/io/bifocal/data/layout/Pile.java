package io.bifocal.data.layout;

import io.bifocal.data.files.UserFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a folder that are named alike and seem to have one role.
 *
 * @param form their name, as in {@code <name>_depth}
 * @param names the sample's name for each of {@code files}
 */
record Pile(Role role, List<FolderName> folders, String form, List<Source> files, List<String> names) {
    private static final String PLAIN = "<name>";

    /** @param word the one in the file's name that says a role, or empty */
    private record Shape(String folder, String form, String word, String kind) {}

    private record Named(Shape shape, String name) {}

    /** @param affixes whether a word at either end of a file's name, or its whole name, may say its role */
    static List<Pile> of(FileTree tree, Predicate<Source> free, boolean affixes) {
        Map<Shape, List<Source>> files = new LinkedHashMap<>();
        Map<Shape, List<String>> names = new HashMap<>();
        tree.files()
                .filter(file -> file.isPicture() || (Source.LABELS.contains(file.extension()) && !file.isDocument()))
                .filter(free)
                .forEach(file -> {
                    Named named = named(file, affixes);
                    files.computeIfAbsent(named.shape, _ -> new ArrayList<>()).add(file);
                    names.computeIfAbsent(named.shape, _ -> new ArrayList<>()).add(named.name);
                });
        Set<String> marked = Set.copyOf(files.keySet().stream()
                .filter(shape -> !shape.word.isEmpty())
                .map(Shape::folder)
                .toList());
        List<Pile> piles = new ArrayList<>();
        files.forEach((shape, sources) -> {
            List<FolderName> folders = shape.folder.isEmpty()
                    ? List.of()
                    : Stream.of(shape.folder.split("/")).map(FolderName::of).toList();
            Role role = role(shape, folders, marked.contains(shape.folder));
            if (role != null) {
                String form = role == Role.BOXES ? shape.form + "." + shape.kind : shape.form;
                piles.add(new Pile(role, folders, form, sources, names.getOrDefault(shape, List.of())));
            }
        });
        return piles;
    }

    boolean isReadable() {
        return role.extensions().contains(files.getFirst().extension());
    }

    boolean saysDepth() {
        return Stream.concat(
                        folders.stream().filter(folder -> folder.role() == role).map(FolderName::text), Stream.of(form))
                .anyMatch(text -> UserFiles.lower(text).contains("depth"));
    }

    /** Words that make it less likely to be the role's own folder, as in {@code gt_edges} beside {@code gt}. */
    int doubt() {
        return folders.stream()
                .mapToInt(folder -> folder.saysRole() ? folder.unknown() : folder.isFormat() ? 1 : 0)
                .sum();
    }

    private static Named named(Source file, boolean affixes) {
        String stem = file.stem();
        String folder = file.folder();
        String kind = Source.IMAGES.contains(file.extension()) ? "" : file.extension();
        if (affixes) {
            int last = Math.max(stem.lastIndexOf('_'), Math.max(stem.lastIndexOf('-'), stem.lastIndexOf('.')));
            int first = stem.replace('-', '_').indexOf('_');
            if (last > 0 && isRoleWord(stem.substring(last + 1))) {
                String suffix = UserFiles.lower(stem.substring(last));
                return new Named(new Shape(folder, PLAIN + suffix, suffix.substring(1), kind), stem.substring(0, last));
            }
            if (first > 0 && first < stem.length() - 1 && isRoleWord(stem.substring(0, first))) {
                String prefix = UserFiles.lower(stem.substring(0, first + 1));
                return new Named(
                        new Shape(folder, prefix + PLAIN, prefix.substring(0, first), kind), stem.substring(first + 1));
            }
            if (!folder.isEmpty() && isRoleWord(stem)) {
                int slash = folder.lastIndexOf('/');
                String word = UserFiles.lower(stem);
                return new Named(
                        new Shape(folder.substring(0, Math.max(slash, 0)), PLAIN + "/" + word, word, kind),
                        folder.substring(slash + 1));
            }
        }
        return new Named(new Shape(folder, PLAIN, "", kind), stem);
    }

    private static boolean isRoleWord(String word) {
        return FolderName.roleOfWord(word) != null || FolderName.GENERIC.contains(UserFiles.lower(word));
    }

    /**
     * The innermost folder that says a role decides, then the file's name. Beside marked files, a plain one is colour.
     */
    private static @Nullable Role role(Shape shape, List<FolderName> folders, boolean besideMarked) {
        Role role = FolderName.roleOfWord(shape.word);
        for (FolderName folder : folders) {
            role = folder.role() != null ? folder.role() : role;
        }
        if (role == null && (besideMarked || folders.stream().anyMatch(FolderName::generic))) {
            role = Role.RGB;
        }
        if (role == null) {
            return null;
        }
        return Source.LABELS.contains(shape.kind) ? Role.BOXES : role == Role.BOXES ? Role.MASK : role;
    }
}
