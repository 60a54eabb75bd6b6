package io.bifocal.data.label;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a list of classes: a name on each line, in the order of their ids or each after its id. */
public final class ClassNames {
    private static final Pattern NUMBERED = Pattern.compile("(\\d{1,6})(?:\\.0*)?[\\s,;:|]+(.+)");

    /** A word for the list itself, a year, punctuation, or more words than a class has. */
    private static final Pattern HEADING = Pattern.compile(
            "(?i)^(names?|objects?|types?)$|[:=]|\\d{4}|(\\S\\s++.*?){4}"
                    + "|(\\b|_)(class(es)?|labels?|categor(y|ies)|list|dataset|export(ed)?|report|title|table|sheet\\d*)(\\b|_)");

    private static final int MAX_NAME = 100;

    private ClassNames() {}

    public static List<String> read(Path file) {
        List<String> text = UserFiles.lines(file, UserFiles.MAX_TEXT_MEGABYTES).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.replace("\"", "").replaceAll("^[\\s,;|]++|(?<![\\s,;|])[\\s,;|]++$", ""))
                .dropWhile(String::isEmpty)
                .toList();
        List<String> lines = text.stream().filter(line -> !line.isEmpty()).toList();
        if (lines.isEmpty()) {
            throw new BadInputException("It names no class. Write one name on each line.");
        }
        // Whatever stands above the first numbered line is a title or a header.
        List<String> numbered =
                lines.stream().dropWhile(NUMBERED.asMatchPredicate().negate()).toList();
        if (!numbered.isEmpty()) {
            return oneEach(byId(numbered));
        }
        List<String> names = oneEach(lines);
        if (HEADING.matcher(names.getFirst()).find() || standsApart(text, names)) {
            throw new BadInputException(
                    "%s may be a header, a title or class 0. Remove it, or put its id before each name."
                            .formatted(UserFiles.quote(names.getFirst())));
        }
        return names;
    }

    public static List<String> checked(List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (name.isBlank()
                    || name.length() > MAX_NAME
                    || name.chars().anyMatch(c -> Character.isISOControl(c) || c == ';')) {
                throw new BadInputException("%s is not one plain name for a class.".formatted(UserFiles.quote(name)));
            }
            if (!seen.add(UserFiles.lower(name))) {
                throw new BadInputException("The class %s is listed twice.".formatted(UserFiles.quote(name)));
            }
        }
        return names;
    }

    private static List<String> oneEach(List<String> names) {
        for (String name : names) {
            if (name.matches(".*[,|`].*")) {
                throw new BadInputException("%s is not one plain name. Write one name on each line, and nothing else."
                        .formatted(UserFiles.quote(name)));
            }
        }
        return checked(names);
    }

    /** A title is set off by a blank line that other names lack, or is the only line with a capital. */
    private static boolean standsApart(List<String> text, List<String> names) {
        if (names.size() < 2) {
            return false;
        }
        boolean spaced = text.indexOf(names.getLast()) >= 2 * (names.size() - 1) && names.size() > 2;
        int secondBlock = text.indexOf("") < 0 ? names.size() : text.indexOf("");
        boolean capital = names.getFirst().matches(names.size() > 2 ? "\\p{Lu}.*" : "\\p{Lu}.* .*")
                && names.stream().skip(1).allMatch(name -> name.equals(UserFiles.lower(name)));
        return capital || (secondBlock == 1 && !spaced && names.size() > 2);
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
