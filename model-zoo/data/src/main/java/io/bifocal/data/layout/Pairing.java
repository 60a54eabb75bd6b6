package io.bifocal.data.layout;

import static io.bifocal.data.files.UserFiles.lower;
import static java.util.stream.Collectors.joining;

import io.bifocal.data.files.UserFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Pairs files by their names, in any letter case, and never by position. A file whose path names no split or sequence,
 * as in one folder of labels for all, goes to the sample of its name if there is only one.
 */
final class Pairing {
    private final List<Draft> drafts = new ArrayList<>();
    private final Map<String, List<Draft>> byName = new HashMap<>();
    private final Map<String, List<Draft>> byLastPart = new HashMap<>();
    private final List<String> passedOver = new ArrayList<>();

    private Pairing() {}

    /** In order of name. A file with no partner makes a draft of its own. */
    static List<Draft> of(Map<Role, List<Found>> files, Findings findings) {
        var pairing = new Pairing();
        files.forEach(pairing::add);
        if (!pairing.passedOver.isEmpty()) {
            findings.note("Files are passed over where an earlier pattern has one for the same sample: %s."
                    .formatted(UserFiles.examples(pairing.passedOver)));
        }
        pairing.drafts.sort(Comparator.comparing(draft -> lower(draft.name)));
        return pairing.drafts;
    }

    private void add(Role role, List<Found> files) {
        Map<Draft, List<Found>> offers = new LinkedHashMap<>();
        for (Found found : files) {
            List<Draft> takers = takers(found, role);
            for (Draft draft : takers.isEmpty() ? List.of(start(found)) : takers) {
                offers.computeIfAbsent(draft, _ -> new ArrayList<>(1)).add(found);
                if (takers.size() > 1) {
                    draft.doubts.add(
                            "%s could belong to any of %d samples of this name, in different folders. Put it in folders like theirs."
                                    .formatted(found.file(), takers.size()));
                }
            }
        }
        offers.forEach((draft, offered) -> take(draft, role, offered));
    }

    private List<Draft> takers(Found found, Role role) {
        List<Draft> named = byName.getOrDefault(lower(found.name()), List.of());
        for (Draft draft : named) {
            if (Objects.equals(draft.folderSplit, found.split())) {
                return List.of(draft);
            }
        }
        // Only a sample that another role has begun may be joined loosely.
        return (named.isEmpty() ? byLastPart.getOrDefault(lower(found.name()), List.of()) : named)
                .stream()
                        .filter(draft -> draft.files.keySet().stream().anyMatch(other -> other != role))
                        .filter(draft -> draft.folderSplit == null
                                || found.split() == null
                                || draft.folderSplit.equals(found.split()))
                        .toList();
    }

    private Draft start(Found found) {
        var draft = new Draft(found);
        String name = lower(draft.name);
        drafts.add(draft);
        byName.computeIfAbsent(name, _ -> new ArrayList<>(1)).add(draft);
        if (name.contains("/")) {
            byLastPart
                    .computeIfAbsent(name.substring(name.lastIndexOf('/') + 1), _ -> new ArrayList<>())
                    .add(draft);
        }
        return draft;
    }

    private void take(Draft draft, Role role, List<Found> offered) {
        offered.sort(Comparator.comparingInt(Found::rank));
        Found best = offered.getFirst();
        if (offered.size() > 1 && offered.get(1).rank() == best.rank()) {
            draft.doubts.add("Its %s could be %s. Keep one."
                    .formatted(
                            role.noun(),
                            offered.stream()
                                    .limit(3)
                                    .map(found -> found.file().toString())
                                    .collect(joining(" or "))));
        } else {
            offered.stream()
                    .skip(1)
                    .forEach(found -> passedOver.add(found.file().toString()));
        }
        draft.files.put(role, best.file());
        if (best.split() != null) {
            draft.splits.add(best.split());
        }
        if (best.scene() != null) {
            draft.scenes.add(FolderName.plain(best.scene()));
        }
    }
}
