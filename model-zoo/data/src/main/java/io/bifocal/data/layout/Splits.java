package io.bifocal.data.layout;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.files.UserFiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Gives each sample its split: by lists, else by its folder or label file; fractions then divide the training data. */
final class Splits {
    private Splits() {}

    /** A sample that is left in no split has been reported. */
    static void assign(FileTree tree, Keys description, List<Draft> drafts, Mentions mentions, Findings findings) {
        var fractions = new Fractions(description);
        Keys stated = description.has("splits") ? withoutFractions(description) : usual(tree, drafts, findings);
        var groups = new Groups("split", tree, drafts, mentions, findings);
        Map<Draft, Set<String>> listed = groups.read(stated, "splits");
        boolean byLists = !groups.names().isEmpty();
        for (Draft draft : drafts) {
            if (listed.containsKey(draft) || (byLists && draft.folderSplit == null)) {
                draft.splits.clear();
                draft.splits.addAll(listed.getOrDefault(draft, Set.of()));
            }
            if (!fractions.names().isEmpty() && (draft.splits.isEmpty() || draft.splits.equals(Set.of("train")))) {
                draft.splits.clear();
                draft.splits.add(fractions.splitOf(draft));
            }
        }
        Set<String> used =
                drafts.stream().flatMap(draft -> draft.splits.stream()).collect(Collectors.toSet());
        List<Draft> unplaced =
                drafts.stream().filter(draft -> draft.splits.isEmpty()).toList();
        if (!byLists && used.isEmpty()) {
            unplaced.forEach(draft -> draft.splits.add("all"));
        } else if (!byLists) {
            placeOrphans(tree, unplaced);
        } else if (!unplaced.isEmpty()) {
            findings.problem(
                    tree.top(),
                    Problem.Kind.NOT_READ,
                    "Samples that are in no split's list are left out: %s."
                            .formatted(UserFiles.examples(
                                    unplaced.stream().map(draft -> draft.name).toList())));
        }
        Set<String> wanted = new TreeSet<>(groups.names());
        wanted.addAll(fractions.names());
        wanted.removeAll(used);
        wanted.forEach(split -> findings.problem(
                tree.top(),
                Problem.Kind.EMPTY_SPLIT,
                "The split %s has no sample.%s"
                        .formatted(
                                split,
                                fractions.names().contains(split)
                                        ? " Sequences are kept whole, and there are too few. If the images are not frames of a video, write `sequence: 1` in dataset.yaml."
                                        : "")));
    }

    /** A file without partners is in no split, and is reported as such. Whole samples beside split folders are not. */
    private static void placeOrphans(FileTree tree, List<Draft> unplaced) {
        for (Draft draft : unplaced) {
            if (draft.files.keySet().stream().anyMatch(Role::isSensor)
                    && draft.files.keySet().stream().anyMatch(role -> !role.isSensor())) {
                throw new BadInputException(
                        "%s holds both split folders and samples outside them, such as %s. Move those into a split folder, or list them under `skip` in %s."
                                .formatted(tree.top(), draft.firstFile(), Description.FILE));
            }
            draft.splits.add("all");
        }
    }

    private static Keys withoutFractions(Keys description) {
        if (!description.isSection("splits")) {
            return description;
        }
        Map<String, Object> lists =
                new LinkedHashMap<>(description.section("splits").values());
        lists.values().removeIf(Fractions::isShare);
        return description.with("splits", lists);
    }

    /** splits.csv, or train.txt and its like in any one folder, unless the samples' folders already say. */
    private static Keys usual(FileTree tree, List<Draft> drafts, Findings findings) {
        if (drafts.stream().anyMatch(draft -> !draft.splits.isEmpty())) {
            return Keys.NONE;
        }
        Source table = tree.find("splits.csv", "split.csv").orElse(null);
        if (table != null) {
            return Keys.NONE.with("splits", table.toString());
        }
        Map<String, List<Source>> lists = tree.files()
                .filter(file -> file.extension().equals("txt")
                        && file.stem().matches("(?i)(train|val(id|idation)?|test)(_?list)?"))
                .collect(groupingBy(Source::folder, TreeMap::new, Collectors.toList()));
        if (lists.size() > 1) {
            throw UsualFolders.twoWays(
                    tree,
                    "it has more than one set of split lists",
                    lists.values().stream().map(Splits::setting));
        }
        Map<String, Object> splits = new LinkedHashMap<>();
        for (List<Source> files : lists.values()) {
            files.forEach(file -> splits.put(nameOf(file), file.toString()));
            findings.note("The splits are those of %s."
                    .formatted(files.stream().map(Source::toString).collect(joining(", "))));
        }
        return Keys.NONE.with("splits", splits);
    }

    private static String setting(List<Source> lists) {
        return lists.stream().map(file -> nameOf(file) + ": " + file).collect(joining(", ", "splits: {", "}"));
    }

    private static String nameOf(Source list) {
        return String.valueOf(FolderName.splitIn(list.stem().replaceFirst("(?i)list$", "")));
    }
}
