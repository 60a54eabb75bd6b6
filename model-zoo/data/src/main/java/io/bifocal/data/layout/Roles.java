package io.bifocal.data.layout;

import static java.util.stream.Collectors.joining;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.label.LabelFile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which file has which role: by the description's patterns, and by the usual names for the roles that it leaves open.
 */
final class Roles {
    private final FileTree tree;
    private final Map<Role, List<Found>> files = new EnumMap<>(Role.class);
    private final Map<Role, List<String>> patterns = new EnumMap<>(Role.class);
    private final List<Found> shared = new ArrayList<>();
    private final Set<Source> taken = new HashSet<>();
    private boolean depth;

    Roles(FileTree tree, Description description, Findings findings) {
        this.tree = tree;
        Set<String> anyKind = Set.copyOf(tree.files().map(Source::extension).toList());
        description.skip().forEach(skip -> skip.find(tree, anyKind).forEach(match -> taken.add(match.file())));
        Map<Role, List<FilePattern>> stated = description.patterns();
        Set<Role> open = EnumSet.allOf(Role.class);
        open.removeAll(stated.keySet());
        stated.forEach((role, ofRole) -> {
            if (!ofRole.isEmpty()) {
                match(role, ofRole, findings);
                open.removeAll(role.isSensor() ? Set.of() : Set.of(Role.MASK, Role.BOXES));
            }
        });
        depth = description.statesDepth();
        if (!open.isEmpty()) {
            recognise(open, !description.keys().has("splits"));
        }
        files.replaceAll((_, found) -> Found.withSplitNames(found));
        requireDataset(findings);
    }

    /** The sensors, then the label. */
    Map<Role, List<Found>> files() {
        return files;
    }

    /** Label files for many images. */
    List<Found> shared() {
        return shared;
    }

    boolean has(Role role) {
        return files.containsKey(role);
    }

    boolean isDepth() {
        return depth;
    }

    /** Whether a file has a role, or was skipped on purpose. */
    boolean accountsFor(Source file) {
        return taken.contains(file);
    }

    /** Where a role's files were looked for. */
    String where(Role role) {
        return patterns.getOrDefault(role, List.of()).stream()
                .distinct()
                .limit(3)
                .collect(joining(" or "));
    }

    private void match(Role role, List<FilePattern> stated, Findings findings) {
        List<Found> found = new ArrayList<>();
        List<String> matched = new ArrayList<>();
        for (int rank = 0; rank < stated.size(); rank++) {
            FilePattern pattern = stated.get(rank);
            int before = found.size() + shared.size();
            for (FilePattern.Match match : pattern.find(tree, role.extensions())) {
                if (!pattern.has("name")) {
                    addShared(match.file(), match.values().getOrDefault("split", ""), rank);
                } else if (!match.file().isDocument() && taken.add(match.file())) {
                    found.add(Found.of(match, rank));
                }
            }
            if (found.size() + shared.size() > before) {
                matched.add(pattern.toString());
            }
        }
        if (matched.isEmpty()) {
            throw new BadInputException("%s has no %s: no file matches %s. %s"
                    .formatted(
                            tree.top(),
                            role.noun(),
                            stated.stream().limit(4).map(String::valueOf).collect(joining(" or ")),
                            contents(findings)));
        }
        files.put(role, found);
        patterns.put(role, matched);
    }

    private void recognise(Set<Role> open, boolean foldersAreSplits) {
        UsualFolders.find(tree, open, file -> !taken.contains(file), foldersAreSplits)
                .forEach((role, places) -> {
                    files.put(
                            role,
                            places.stream()
                                    .flatMap(place -> place.found().stream())
                                    .toList());
                    patterns.put(role, places.stream().map(Place::pattern).toList());
                    places.forEach(place -> taken.addAll(place.pile().files()));
                    depth |= role == Role.AUX
                            && places.stream().allMatch(place -> place.pile().saysDepth());
                });
        boolean ownLabels = !files.getOrDefault(Role.BOXES, List.of()).isEmpty();
        if (open.contains(Role.BOXES) && !has(Role.MASK) && !ownLabels) {
            tree.files()
                    .filter(file ->
                            file.extension().equals("json") && !taken.contains(file) && LabelFile.isCoco(file.path()))
                    .toList()
                    .forEach(file -> addShared(file, file.stem() + "/" + file.folder(), 0));
            if (!shared.isEmpty()) {
                files.put(Role.BOXES, List.of());
                patterns.put(
                        Role.BOXES,
                        shared.stream().map(found -> found.file().toString()).toList());
            }
        }
    }

    private void addShared(Source file, String splitText, int rank) {
        taken.add(file);
        shared.add(new Found(file, file.stem(), FolderName.splitIn(splitText), null, rank));
    }

    private void requireDataset(Findings findings) {
        boolean images = has(Role.RGB) || has(Role.AUX);
        boolean labels = has(Role.MASK) || has(Role.BOXES);
        if (images && labels) {
            return;
        }
        String lack =
                images ? "has neither masks nor label files" : labels ? "has no folder of images" : "holds no dataset";
        throw new BadInputException("%s %s. %s %s For other names, write a %s such as\n\n%s"
                .formatted(
                        tree.top(),
                        lack,
                        contents(findings),
                        FolderName.expected(),
                        Description.FILE,
                        "    rgb: photos/<name>\n    aux: heat/<name>_t\n    labels: boxes/<name>.xml"));
    }

    /** What is there, and what could not be looked into, to show why something was not found. */
    private String contents(Findings findings) {
        List<String> examples = tree.folders().values().stream()
                .flatMap(folder -> folder.stream().filter(Source::isPicture).limit(1))
                .map(Source::toString)
                .toList();
        return Stream.concat(
                        Stream.of(
                                examples.isEmpty()
                                        ? "It has no image."
                                        : "Its images are like " + UserFiles.examples(examples) + "."),
                        findings.problems().stream().limit(1).map(problem -> problem.file() + ": " + problem.message()))
                .collect(joining(" "));
    }
}
