package io.bifocal.data.layout;

import io.bifocal.data.files.UserFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the sample that a list or a label file means: by its name, or by the path of one of its files, whole, in part,
 * or as it was on another machine.
 */
final class Mentions {
    private static final Pattern DIGITS = Pattern.compile("0*(\\d+?)(\\.0+)?");

    private final List<Draft> drafts;
    private final Map<String, List<Draft>> names = new HashMap<>();

    /** Made on the first mention that is not a name. */
    private final Map<String, List<Draft>> tails = new HashMap<>();

    private final Map<String, List<Draft>> paths = new HashMap<>();

    Mentions(List<Draft> drafts) {
        this.drafts = drafts;
    }

    /** More than one if it is ambiguous. Of several, {@code split} or a split's folder in the mention may choose. */
    List<Draft> find(String mention, @Nullable String split) {
        String text = UserFiles.lower(Source.withoutExtension(mention.strip())).replace('\\', '/');
        List<Draft> found = lookUp(text);
        if (found.size() > 1) {
            String own = FolderName.splitIn(text.substring(0, text.lastIndexOf('/') + 1));
            String wanted = own != null ? own : split;
            List<Draft> inSplit = found.stream()
                    .filter(draft -> wanted != null && wanted.equals(draft.folderSplit))
                    .toList();
            return inSplit.isEmpty() ? found : inSplit;
        }
        return found;
    }

    private List<Draft> lookUp(String text) {
        if (names.isEmpty()) {
            drafts.forEach(draft -> put(names, UserFiles.lower(draft.name), draft));
        }
        List<Draft> found = names.get(text);
        if (found != null) {
            return found;
        }
        if (tails.isEmpty()) {
            drafts.forEach(this::index);
        }
        found = tails.getOrDefault(text, tails.get(number(text)));
        // What is left of a longer path must be a whole name or path: set06/V000/I00019 is not set07/V000/I00019.
        for (int slash = text.indexOf('/'); found == null && slash >= 0; slash = text.indexOf('/', slash + 1)) {
            String rest = text.substring(slash + 1);
            found = paths.getOrDefault(rest, names.get(rest));
        }
        return found == null ? List.of() : found;
    }

    private void index(Draft draft) {
        String name = UserFiles.lower(draft.name);
        put(tails, name.replace('/', '_'), draft);
        put(tails, number(name), draft);
        draft.files.forEach((role, file) -> {
            if (role.isSensor()) {
                String path = UserFiles.lower((file.folder().isEmpty() ? "" : file.folder() + "/") + file.stem());
                put(paths, path, draft);
                if (!name.contains("/")) {
                    put(paths, UserFiles.lower(file.stem()), draft);
                }
                for (int start = 0; start >= 0; start = path.indexOf('/', start + 1)) {
                    put(tails, path.substring(start == 0 ? 0 : start + 1), draft);
                }
            }
        });
    }

    /** Spreadsheets save 00042 as 42. */
    private static String number(String text) {
        var digits = DIGITS.matcher(text);
        return digits.matches() ? digits.group(1) : text;
    }

    private static void put(Map<String, List<Draft>> index, String key, Draft draft) {
        List<Draft> drafts = index.computeIfAbsent(key, _ -> new ArrayList<>(1));
        if (drafts.isEmpty() || !drafts.getLast().equals(draft)) {
            drafts.add(draft);
        }
    }
}
