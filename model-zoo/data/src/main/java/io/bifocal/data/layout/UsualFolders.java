package io.bifocal.data.layout;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the roles that no description states, by the names of folders and files. It refuses to guess. */
final class UsualFolders {
    private UsualFolders() {}

    /** @param free whether a file is neither skipped nor taken by a stated pattern */
    static Map<Role, List<Place>> find(
            FileTree tree, Set<Role> roles, Predicate<Source> free, boolean foldersAreSplits) {
        List<Pile> byFolder = relevant(Pile.of(tree, free, false));
        List<Pile> byName = relevant(Pile.of(tree, free, true));
        List<Pile> all = paired(byName) > paired(byFolder) ? byName : byFolder;
        List<Pile> piles = all.stream().filter(Pile::isReadable).toList();
        Set<String> varied = varied(piles);
        Map<Role, List<Place>> places = new EnumMap<>(Role.class);
        for (Role role : roles) {
            List<Place> chosen = choose(
                    tree,
                    piles.stream()
                            .filter(pile -> pile.role() == role)
                            .map(pile -> Place.of(pile, varied, foldersAreSplits))
                            .toList());
            if (!chosen.isEmpty()) {
                places.put(role, chosen);
            } else if (role != Role.BOXES) {
                all.stream().filter(pile -> pile.role() == role).findFirst().ifPresent(UsualFolders::refuseFormat);
            }
        }
        List<Place> masks = places.get(Role.MASK);
        List<Place> boxes = places.get(Role.BOXES);
        if (masks != null && boxes != null) {
            throw twoWays(
                    tree,
                    "it has both masks and label files, so its task is unclear",
                    Stream.of(masks.getFirst().setting(), boxes.getFirst().setting()));
        }
        if (roles.contains(Role.AUX) && !places.containsKey(Role.AUX)) {
            places.getOrDefault(Role.RGB, List.of()).forEach(place -> refuseTwins(tree, place));
        }
        return places;
    }

    /** @param files the text of each dataset.yaml that would settle it */
    static BadInputException twoWays(FileTree tree, String reason, Stream<String> files) {
        return new BadInputException("%s can be read in more than one way: %s. Write in its %s\n\n%s"
                .formatted(
                        tree.top(),
                        reason,
                        Description.FILE,
                        files.distinct()
                                .limit(4)
                                .map(file -> file.indent(4))
                                .collect(joining("\nor\n\n"))
                                .stripTrailing()));
    }

    /** Text files count as labels only if one is named like an image, unless their folder is for nothing else. */
    private static List<Pile> relevant(List<Pile> piles) {
        Set<String> images = names(piles.stream().filter(pile -> pile.role().isSensor()));
        return piles.stream()
                .filter(pile -> pile.role() != Role.BOXES
                        || pile.folders().stream().anyMatch(folder -> folder.role() == Role.BOXES)
                        || pile.names().stream().map(UserFiles::lower).anyMatch(images::contains))
                .toList();
    }

    /** How well this way of reading names works: the files whose name every role has. */
    private static long paired(List<Pile> piles) {
        Collection<List<Pile>> roles =
                piles.stream().collect(groupingBy(Pile::role)).values();
        Set<String> common = names(piles.stream());
        roles.forEach(role -> common.retainAll(names(role.stream())));
        return roles.size() < 2 ? roles.size() : (long) roles.size() * common.size() + 1;
    }

    private static Set<String> names(Stream<Pile> piles) {
        return piles.flatMap(pile -> pile.names().stream())
                .map(UserFiles::lower)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** Names of folders that some piles of a role lie in, and others do not. */
    private static Set<String> varied(List<Pile> piles) {
        Set<String> varied = new HashSet<>();
        for (List<Pile> ofRole : piles.stream().collect(groupingBy(Pile::role)).values()) {
            ofRole.stream()
                    .flatMap(pile -> pile.folders().stream()
                            .filter(folder -> !folder.isFormat())
                            .map(folder -> FolderName.plain(folder.text()))
                            .distinct())
                    .collect(groupingBy(name -> name, Collectors.counting()))
                    .forEach((name, count) -> {
                        if (count < ofRole.size()) {
                            varied.add(name);
                        }
                    });
        }
        return varied;
    }

    /** Of the piles that would serve the same samples, the only one whose folders' names leave no doubt. */
    private static List<Place> choose(FileTree tree, List<Place> places) {
        List<Place> chosen = new ArrayList<>();
        Map<String, List<Place>> rivals = places.stream()
                .collect(groupingBy(
                        place -> UserFiles.lower(place.split() + "/" + place.prefix()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<Place> group : rivals.values()) {
            List<Place> sure =
                    group.stream().filter(place -> place.pile().doubt() == 0).toList();
            if (group.size() > 1 && sure.size() != 1) {
                throw twoWays(
                        tree,
                        "each sample's %s could be like %s"
                                .formatted(
                                        group.getFirst().pile().role().noun(),
                                        group.stream()
                                                .limit(4)
                                                .map(place -> place.pile()
                                                        .files()
                                                        .getFirst()
                                                        .toString())
                                                .collect(joining(" or like "))),
                        group.stream().map(Place::setting));
            }
            chosen.add(group.size() == 1 ? group.getFirst() : sure.getFirst());
        }
        return chosen;
    }

    /** Two images of each name in one folder may be the two sensors', and nothing says which is which. */
    private static void refuseTwins(FileTree tree, Place place) {
        Pile pile = place.pile();
        List<String> kinds =
                pile.files().stream().map(Source::extension).distinct().toList();
        if (kinds.size() == 2
                && Set.copyOf(pile.names()).size() <= 0.6 * pile.files().size()) {
            String form = "rgb: %1$s.%2$s\naux: %1$s.%3$s";
            throw twoWays(
                    tree,
                    "each name has a .%s and a .%s image".formatted(kinds.getFirst(), kinds.getLast()),
                    Stream.of(
                            form.formatted(place.pattern(), kinds.getFirst(), kinds.getLast()),
                            form.formatted(place.pattern(), kinds.getLast(), kinds.getFirst())));
        }
    }

    private static void refuseFormat(Pile pile) {
        throw new BadInputException(
                "%s is in a format that cannot be read. Save each %s as PNG, JPEG, BMP or TIFF, which can hold 16 bits or floats."
                        .formatted(pile.files().getFirst().path(), pile.role().noun()));
    }
}
