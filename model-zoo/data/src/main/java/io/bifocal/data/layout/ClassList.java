package io.bifocal.data.layout;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.files.YamlReader;
import io.bifocal.data.label.ClassNames;
import io.bifocal.data.label.Classes;
import io.bifocal.data.label.LabelRules;
import io.bifocal.data.label.Mark;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a dataset's classes: in its description, else in a class list, else in the labels themselves. */
final class ClassList {
    private static final Set<String> FILES = Set.of("classes.txt", "classes.names", "obj.names", "data.yaml");

    private ClassList() {}

    /** @param declared by COCO files */
    static LabelRules complete(FileTree tree, LabelRules rules, List<String> declared, List<Entry> entries) {
        Classes stated = rules.classes();
        boolean byIds = !rules.vedai()
                && entries.stream()
                        .anyMatch(entry -> UserFiles.lowerName(entry.label()).endsWith(".txt"));
        List<String> listed = byIds || stated.ids().isEmpty() ? fromFiles(tree) : List.of();
        // Ids mean what the list beside the labels says, so that choosing classes in dataset.yaml cannot shift them.
        List<String> ids = listed.isEmpty() ? stated.ids() : listed;
        List<String> names = Stream.of(stated.ids(), listed, declared)
                .filter(list -> !list.isEmpty())
                .findFirst()
                .orElseGet(() -> fromLabels(rules, entries));
        Classes classes = stated.listing(ids, names);
        if (classes.names().isEmpty() && !entries.isEmpty()) {
            throw new BadInputException(("%s has no classes.txt, and its labels name no class. Write one with a name on"
                            + " each line, starting with class 0, or write `classes: [person, car]` in %s.")
                    .formatted(tree.top(), Description.FILE));
        }
        return rules.with(classes);
    }

    /** Labelling tools write the list beside the label files, and people put it higher up. All must agree. */
    private static List<String> fromFiles(FileTree tree) {
        List<String> classes = List.of();
        Source first = null;
        for (Source file : tree.files().filter(ClassList::isClassList).toList()) {
            List<String> names = UserFiles.in(file.path(), () -> read(file));
            if (first == null && !names.isEmpty()) {
                first = file;
                classes = names;
            } else if (!names.isEmpty() && !names.equals(classes)) {
                throw new BadInputException(
                        "In %s, %s and %s list different classes. Keep one.".formatted(tree.top(), first, file));
            }
        }
        return classes;
    }

    private static boolean isClassList(Source file) {
        return file.stem().length() <= "classes".length() && FILES.contains(UserFiles.lowerName(file.path()));
    }

    private static List<String> read(Source file) {
        if (!file.extension().equals("yaml")) {
            return ClassNames.read(file.path());
        }
        String text = UserFiles.text(file.path(), UserFiles.MAX_TEXT_MEGABYTES);
        return Description.classes(Keys.of(YamlReader.read(text, "It"), "It"), "names");
    }

    /** In alphabetical order. YOLO's ids are no names. */
    private static List<String> fromLabels(LabelRules rules, List<Entry> entries) {
        return entries.parallelStream()
                .filter(entry -> UserFiles.lowerName(entry.label()).endsWith(".xml"))
                .flatMap(entry -> {
                    try {
                        return rules.read(entry.label()).marks().stream().map(Mark::name);
                    } catch (BadInputException _) {
                        // A broken file is reported when its sample is checked.
                        return Stream.empty();
                    }
                })
                .collect(Collectors.toSet())
                .stream()
                .sorted(String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.reverseOrder()))
                .toList();
    }
}
