package io.bifocal.data.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code classes.txt}: a name on each line, in the order of their ids or each after its id. */
final class ClassNames {
    static final String FILE = "classes.txt";

    private static final Pattern NUMBERED = Pattern.compile("(\\d{1,6})(?:\\.0*)?[\\s,;:|]+(.+)");

    private static final Pattern HEADER = Pattern.compile("(?i)class(es)?|labels?|((class|label)[ _]?)?names?|.*:");

    private ClassNames() {}

    /** The classes that every such file in these folders agrees on. */
    static List<String> find(Path root, List<Path> folders) {
        List<Path> files = folders.stream()
                .distinct()
                .flatMap(folder -> UserFiles.list(folder).stream())
                .filter(file -> UserFiles.lowerName(file).equals(FILE))
                .toList();
        if (files.isEmpty()) {
            throw new BadInputException("%s has no %s. Write one with a class name on each line, starting with class 0."
                    .formatted(root, FILE));
        }
        List<String> classes = read(files.getFirst());
        for (Path other : files) {
            if (!read(other).equals(classes)) {
                throw new BadInputException(
                        "%s and %s list different classes. Keep one.".formatted(files.getFirst(), other));
            }
        }
        return classes;
    }

    static List<String> read(Path file) {
        try {
            return parse(UserFiles.lines(file));
        } catch (BadInputException e) {
            throw new BadInputException(file + ": " + e.getMessage(), e);
        }
    }

    private static List<String> parse(List<String> text) {
        List<String> lines = text.stream()
                .map(line -> line.replace("\"", "").replaceAll("^[\\s,;|]++|(?<![\\s,;|])[\\s,;|]++$", ""))
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        // Whatever stands above the first numbered line is a title or a header.
        List<String> numbered =
                lines.stream().dropWhile(NUMBERED.asMatchPredicate().negate()).toList();
        List<String> names = numbered.isEmpty() ? lines : byId(numbered);
        if (names.isEmpty()) {
            throw new BadInputException("It names no class. Write one name on each line.");
        }
        if (numbered.isEmpty() && HEADER.matcher(names.getFirst()).matches()) {
            throw new BadInputException("%s may be a header or class 0. Remove it, or put its id before each name."
                    .formatted(UserFiles.quote(names.getFirst())));
        }
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (name.chars().anyMatch(Character::isISOControl)) {
                throw new BadInputException("%s is not one plain name. Save the file as UTF-8, with one name a line."
                        .formatted(UserFiles.quote(name)));
            }
            if (!seen.add(name.toLowerCase(Locale.ROOT))) {
                throw new BadInputException("The class %s is listed twice.".formatted(UserFiles.quote(name)));
            }
        }
        return names;
    }

    private static List<String> byId(List<String> lines) {
        var names = new TreeMap<Integer, String>();
        for (String line : lines) {
            Matcher parts = NUMBERED.matcher(line);
            if (!parts.matches()) {
                throw new BadInputException("The line %s has no id, though others do. Number all or none."
                        .formatted(UserFiles.quote(line)));
            }
            int id = Integer.parseInt(parts.group(1));
            if (id >= lines.size() || names.put(id, parts.group(2)) != null) {
                throw new BadInputException("The ids must be 0 to %d, once each, but one line is %s."
                        .formatted(lines.size() - 1, UserFiles.quote(line)));
            }
        }
        return List.copyOf(names.values());
    }
}
