package io.bifocal.data.layout;

import static java.util.stream.Collectors.joining;

import io.bifocal.data.Problem;
import io.bifocal.data.files.UserFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes entries of the drafts that are whole, and problems of the rest. */
final class Entries {
    /** If more samples than this, and all of a split, lack the same thing, one message says so. */
    private static final int FEW = 5;

    private Entries() {}

    /** In order of split and name. */
    static List<Entry> of(List<Draft> drafts, Roles roles, Findings findings) {
        Map<String, List<Draft>> bySplit = new TreeMap<>();
        Map<String, String> splitOfWhole = new HashMap<>();
        for (Draft draft : drafts) {
            draft.splits.forEach(split ->
                    bySplit.computeIfAbsent(split, _ -> new ArrayList<>()).add(draft));
            if (!draft.splits.isEmpty() && missing(draft, roles).isEmpty()) {
                splitOfWhole.put(draft.name, draft.splits.getFirst());
            }
        }
        List<Entry> entries = new ArrayList<>();
        bySplit.forEach((split, members) -> {
            String lack = missing(members.getFirst(), roles);
            if (!lack.isEmpty()
                    && members.size() > FEW
                    && members.stream().allMatch(draft -> missing(draft, roles).equals(lack))) {
                findings.problem(
                        members.getFirst().firstFile().path(),
                        Problem.Kind.MISSING_PARTNER,
                        "%s The same goes for all %s samples of the split %s."
                                .formatted(lack, UserFiles.count(members.size()), split));
                return;
            }
            Set<String> names = new HashSet<>();
            for (Draft draft : members) {
                Path file = draft.firstFile().path();
                String missing = missing(draft, roles);
                if (!draft.doubts.isEmpty()) {
                    findings.problem(file, Problem.Kind.AMBIGUOUS, draft.doubts.getFirst());
                } else if (!missing.isEmpty()) {
                    String twin = splitOfWhole.get(draft.name);
                    findings.problem(
                            file,
                            Problem.Kind.MISSING_PARTNER,
                            missing + (twin == null ? "" : " The split %s has a sample of this name.".formatted(twin)));
                } else if (!names.add(UserFiles.lower(draft.name))) {
                    findings.problem(
                            file,
                            Problem.Kind.AMBIGUOUS,
                            "The split %s has another sample of this name. Rename one.".formatted(split));
                } else {
                    entries.add(entry(draft, split, roles));
                }
            }
        });
        return entries;
    }

    private static Entry entry(Draft draft, String split, Roles roles) {
        return new Entry(
                draft.name,
                split,
                List.copyOf(draft.scenes),
                path(draft, Role.RGB),
                path(draft, Role.AUX),
                Objects.requireNonNull(path(draft, roles.has(Role.MASK) ? Role.MASK : Role.BOXES)),
                draft.annotation);
    }

    private static @Nullable Path path(Draft draft, Role role) {
        Source file = draft.files.get(role);
        return file == null ? null : file.path();
    }

    /** Empty if nothing is. */
    private static String missing(Draft draft, Roles roles) {
        if (draft.files.size() == roles.files().size()) {
            return "";
        }
        return roles.files().keySet().stream()
                .filter(role -> !draft.files.containsKey(role))
                .map(role -> role == Role.BOXES && !roles.shared().isEmpty()
                        ? "It has no labels in %s.".formatted(roles.where(role))
                        : "It has no %s (%s).%s"
                                .formatted(
                                        role.noun(),
                                        roles.where(role),
                                        roles.where(role).endsWith(".txt")
                                                ? " An empty file marks a pair with no objects."
                                                : ""))
                .collect(joining(" "));
    }
}
