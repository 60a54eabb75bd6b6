package io.bifocal.data.label;

import static io.bifocal.data.files.UserFiles.lower;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;

/**
 * What becomes of each class name that labels use. Letter case makes no difference; keys and sets are in lower case.
 *
 * @param ids the names that YOLO's ids stand for
 * @param names the dataset's classes
 * @param ignore those whose boxes are regions where nothing is scored
 */
public record Classes(
        List<String> ids,
        List<String> names,
        SortedMap<String, String> rename,
        SortedSet<String> drop,
        SortedSet<String> ignore) {
    private static final int MAX = 2000;

    /** With the classes that are left of {@code listed} once the rules have been applied. */
    public Classes listing(List<String> idNames, List<String> listed) {
        if (listed.size() > MAX) {
            throw new BadInputException("There are %d classes; the limit is %d.".formatted(listed.size(), MAX));
        }
        List<String> kept = new ArrayList<>();
        for (String name : listed) {
            if (!drops(name) && !ignores(name) && kept.stream().noneMatch(renamed(name)::equalsIgnoreCase)) {
                kept.add(renamed(name));
            }
        }
        return new Classes(idNames, ClassNames.checked(List.copyOf(kept)), rename, drop, ignore);
    }

    public boolean knows(String name) {
        return drops(name) || ignores(name) || idOf(name) >= 0;
    }

    /** -1 if there is no such class. */
    int idOf(String name) {
        String renamed = renamed(name);
        for (int id = 0; id < names.size(); id++) {
            if (names.get(id).equalsIgnoreCase(renamed)) {
                return id;
            }
        }
        return -1;
    }

    String renamed(String name) {
        return UserFiles.composed(rename.getOrDefault(lower(name), name));
    }

    boolean drops(String name) {
        return drop.contains(lower(name)) || drop.contains(lower(renamed(name)));
    }

    boolean ignores(String name) {
        return ignore.contains(lower(name)) || ignore.contains(lower(renamed(name)));
    }
}
