package io.bifocal.data.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.files.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One split: a folder that holds a folder for each role. */
record SplitFolder(String name, Path path, Map<Role, Path> roles) {
    /** The root as the split {@code all}, or else its subfolders. Those that cannot be read become problems. */
    static List<SplitFolder> find(Path root, List<Problem> problems) {
        SplitFolder whole = at("all", root);
        List<SplitFolder> splits = new ArrayList<>();
        for (Path folder : subfolders(root)) {
            if (whole.roles.containsValue(folder)) {
                continue;
            }
            SplitFolder split = at(UserFiles.lowerName(folder), folder);
            if (splits.stream().anyMatch(other -> other.name.equals(split.name))) {
                throw new BadInputException(
                        "Two folders of %s are the split '%s'. Rename one.".formatted(root, split.name));
            }
            if (!split.roles.isEmpty()) {
                splits.add(split);
            } else if (!subfolders(folder).isEmpty()) {
                problems.add(Problem.at(
                        root, folder, Problem.Kind.NOT_READ, "No folder in it has a known name. " + expected()));
            }
        }
        if (whole.roles.isEmpty() && splits.isEmpty()) {
            throw new BadInputException("%s holds no dataset. %s".formatted(root, expected()));
        }
        if (!whole.roles.isEmpty() && !splits.isEmpty()) {
            throw new BadInputException(
                    "%s holds both samples (in %s) and split folders (%s). Move the samples into a split folder."
                            .formatted(
                                    root,
                                    whole.roles.values().iterator().next().getFileName(),
                                    splits.getFirst().path.getFileName()));
        }
        return splits.isEmpty() ? List.of(whole) : splits;
    }

    /** Its folders whose names say nothing. */
    List<Path> unknownFolders() {
        return subfolders(path).stream()
                .filter(folder -> !roles.containsValue(folder))
                .toList();
    }

    static String expected() {
        return ("A dataset, or each of its split folders, needs a folder of colour images (%s), or one for the second"
                        + " sensor (%s), or both; and one of masks (%s) or of YOLO labels (%s).")
                .formatted(Role.RGB.folders(), Role.AUX.folders(), Role.MASK.folders(), Role.BOXES.folders());
    }

    private static SplitFolder at(String name, Path path) {
        Map<Role, Path> roles = new EnumMap<>(Role.class);
        for (Path folder : subfolders(path)) {
            Role.of(folder).ifPresent(role -> {
                Path other = roles.put(role, folder);
                if (other != null) {
                    throw new BadInputException("Both %s and %s could hold each sample's %s. Rename or move one."
                            .formatted(other, folder, role.noun()));
                }
            });
        }
        return new SplitFolder(name, path, roles);
    }

    private static List<Path> subfolders(Path folder) {
        return UserFiles.list(folder).stream().filter(Files::isDirectory).toList();
    }
}
