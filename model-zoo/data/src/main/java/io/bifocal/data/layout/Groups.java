package io.bifocal.data.layout;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;
import io.bifocal.data.files.UserFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Puts samples into splits or scenes, which are stated alike: by lists, by a table, or by a pattern for names. */
final class Groups {
    private static final int MAX = 200;

    private final String noun;
    private final FileTree tree;
    private final List<Draft> drafts;
    private final Mentions mentions;
    private final Findings findings;
    private final Map<Draft, Set<String>> members = new HashMap<>();
    private final Set<String> names = new TreeSet<>();
    private final Set<Source> absences = new LinkedHashSet<>();
    private final Set<String> absent = new LinkedHashSet<>();

    /** @param noun {@code split} or {@code scene} */
    Groups(String noun, FileTree tree, List<Draft> drafts, Mentions mentions, Findings findings) {
        this.noun = noun;
        this.tree = tree;
        this.drafts = drafts;
        this.mentions = mentions;
        this.findings = findings;
    }

    /** Whether a source is a pattern for names, or names a file that is there. */
    static boolean isAvailable(String source, FileTree tree) {
        return FilePattern.parse(source).stream()
                .anyMatch(pattern ->
                        !isFile(pattern) || !pattern.find(tree, Set.of()).isEmpty());
    }

    /** The groups of each sample that is in any. */
    Map<Draft, Set<String>> read(Keys description, String key) {
        if (description.isSection(key)) {
            Keys section = description.section(key);
            section.values().keySet().forEach(group -> section.texts(group).forEach(source -> read(source, group)));
        } else {
            description.texts(key).forEach(source -> read(source, null));
        }
        if (!absences.isEmpty()) {
            Source first = absences.iterator().next();
            findings.problem(
                    first.path(),
                    Problem.Kind.NOT_FOUND,
                    "Names in this list%s have no files: %s."
                            .formatted(
                                    absences.size() == 1 ? "" : " and in the other lists of " + noun + "s",
                                    UserFiles.examples(absent)));
        }
        return members;
    }

    /** Every group that was named, even if no sample is in it. */
    Set<String> names() {
        return names;
    }

    private static boolean isFile(FilePattern pattern) {
        return Source.LISTS.contains(pattern.extension());
    }

    private void read(String source, @Nullable String group) {
        if (!isAvailable(source, tree)) {
            throw new BadInputException("%s: no file matches %s, which %ss names."
                    .formatted(Description.FILE, UserFiles.quote(source), noun));
        }
        if (group != null) {
            names.add(FolderName.plain(group));
        }
        for (FilePattern pattern : FilePattern.parse(source)) {
            if (isFile(pattern)) {
                pattern.find(tree, Set.of())
                        .forEach(match -> read(match.file(), group != null ? group : captured(match.values())));
            } else if (group == null && !pattern.has(noun)) {
                throw Keys.wrong(
                        Description.FILE + ": " + noun + "s",
                        "a file, a pattern with <%s>, or a value for each %1$s's name".formatted(noun),
                        source);
            } else {
                for (Draft draft : drafts) {
                    Map<String, String> values = pattern.match(draft.name);
                    String name = values == null ? null : group != null ? group : captured(values);
                    if (name != null) {
                        join(draft, name);
                    }
                }
            }
        }
    }

    private @Nullable String captured(Map<String, String> values) {
        String text = values.get(noun);
        return text != null && noun.equals("split")
                ? FolderName.splitNames(List.of(text)).get(text)
                : text;
    }

    private void read(Source file, @Nullable String group) {
        String split = FolderName.splitIn(file.stem());
        List<String> ambiguous = new ArrayList<>();
        for (Lists.Line line : UserFiles.in(file.path(), () -> Lists.read(file, noun, group))) {
            List<Draft> found = mentions.find(line.text(), split);
            if (found.isEmpty()) {
                found = mentions.find(line.firstField(), split);
            }
            if (found.size() == 1) {
                join(found.getFirst(), line.group());
            } else if (found.isEmpty()) {
                absences.add(file);
                absent.add(line.text());
            } else {
                ambiguous.add(line.text());
            }
        }
        if (!ambiguous.isEmpty()) {
            findings.problem(
                    file.path(),
                    Problem.Kind.AMBIGUOUS,
                    "These names each fit several samples, and are not used: %s. Give their folders too."
                            .formatted(UserFiles.examples(ambiguous)));
        }
    }

    private void join(Draft draft, String group) {
        String name = FolderName.plain(group);
        members.computeIfAbsent(draft, _ -> new HashSet<>()).add(name);
        if (names.add(name) && names.size() > MAX) {
            throw new BadInputException("There are more than %d %ss, such as %s. In a table, call their column %2$s."
                    .formatted(MAX, noun, UserFiles.examples(names)));
        }
    }
}
