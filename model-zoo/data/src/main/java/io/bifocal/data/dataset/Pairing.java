package io.bifocal.data.dataset;

import static java.util.stream.Collectors.joining;

import io.bifocal.data.Problem;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.layout.Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Pairs a split's files by their names without extension, in any letter case, and never by position. */
final class Pairing {
    /** As in MSRS's 00004N. A number must come first, so that a name such as ROAD has no scene. */
    private static final Pattern TIME_OF_DAY = Pattern.compile("(?:.*[_-])?\\d+([DN])");

    private final Path root;
    private final List<Role> roles;
    private final List<Problem> problems;

    private record Found(Role role, Path file) {}

    /** The roles are the sensors, then the label. Whatever cannot be paired is added to {@code problems}. */
    Pairing(Path root, List<Role> roles, List<Problem> problems) {
        this.root = root;
        this.roles = roles;
        this.problems = problems;
    }

    List<Entry> entries(SplitFolder split) {
        Map<String, List<Found>> byStem = new TreeMap<>();
        for (Role role : roles) {
            Path folder = split.roles().get(role);
            if (folder == null) {
                report(
                        split.path(),
                        "There is no folder for each sample's %s. Name it one of: %s."
                                .formatted(role.noun(), role.folders()));
                return List.of();
            }
            for (Path file : candidates(folder, role)) {
                byStem.computeIfAbsent(stem(file).toLowerCase(Locale.ROOT), _ -> new ArrayList<>())
                        .add(new Found(role, file));
            }
        }
        List<Entry> entries = new ArrayList<>();
        for (List<Found> found : byStem.values()) {
            if (isComplete(split, found)) {
                String name = stem(found.getFirst().file);
                entries.add(new Entry(
                        name,
                        split.name(),
                        scenes(name),
                        file(found, Role.RGB),
                        file(found, Role.AUX),
                        found.getLast().file));
            }
        }
        return entries;
    }

    private List<Path> candidates(Path folder, Role role) {
        List<Path> files = new ArrayList<>();
        for (Path file : UserFiles.list(folder)) {
            String name = UserFiles.lowerName(file);
            if (Files.isDirectory(file)) {
                report(
                        file,
                        "Folders inside this one are not read. Put split folders above it, as in train/%s."
                                .formatted(folder.getFileName()));
            } else if (role.extensions().stream().noneMatch(extension -> name.endsWith("." + extension))) {
                report(
                        file,
                        "The name of each %s must end in one of: %s."
                                .formatted(role.noun(), String.join(", ", role.extensions())));
            } else if (!name.equals(ClassNames.FILE)) {
                files.add(file);
            }
        }
        return files;
    }

    private boolean isComplete(SplitFolder split, List<Found> found) {
        List<String> faults = new ArrayList<>();
        for (Role role : roles) {
            List<Path> files =
                    found.stream().filter(f -> f.role == role).map(Found::file).toList();
            if (files.isEmpty()) {
                faults.add("There is no %s of this name in %s.%s"
                        .formatted(
                                role.noun(),
                                root.relativize(split.roles().getOrDefault(role, split.path())),
                                role == Role.BOXES ? " An empty file marks a pair with no objects." : ""));
            } else if (files.size() > 1) {
                faults.add("Its %s could be %s. Keep one."
                        .formatted(
                                role.noun(),
                                files.stream()
                                        .map(f -> root.relativize(f).toString())
                                        .collect(joining(" or "))));
            }
        }
        if (!faults.isEmpty()) {
            report(found.getFirst().file, String.join(" ", faults));
        }
        return faults.isEmpty();
    }

    private void report(Path file, String message) {
        problems.add(Problem.at(root, file, Problem.Kind.MISSING_PARTNER, message));
    }

    private @Nullable Path file(List<Found> complete, Role role) {
        return roles.contains(role) ? complete.get(roles.indexOf(role)).file : null;
    }

    private static String stem(Path file) {
        String name = file.getFileName().toString();
        return name.substring(0, name.lastIndexOf('.'));
    }

    private static List<String> scenes(String name) {
        Matcher time = TIME_OF_DAY.matcher(name);
        return time.matches() ? List.of(time.group(1).equals("D") ? "day" : "night") : List.of();
    }
}
