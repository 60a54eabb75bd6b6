package io.bifocal.data.layout;

import static io.bifocal.data.files.UserFiles.quote;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pattern for paths or samples' names, in any letter case: {@code <word>} is a placeholder, {@code *} any text and
 * {@code #} digits, none of which crosses a slash, and {@code (a|b)} is a choice.
 */
final class FilePattern {
    private static final Pattern CHOICE = Pattern.compile("\\(([^()|]*+\\|[^()]*+)\\)");
    private static final Pattern WILDCARD = Pattern.compile("<([a-z][a-z0-9]*+)>|\\*++|#++");

    /** These bound the time that matching can take. */
    private static final int MAX_CHOICES = 64;

    private static final int MAX_WILDCARDS = 4;
    private static final int MAX_LENGTH = 500;

    private final String text;
    private final String extension;
    private final List<Segment> segments;

    /** @param values of the placeholders, in the pattern's order */
    record Match(Source file, Map<String, String> values) {}

    private record Segment(Pattern regex, List<String> placeholders) {}

    private FilePattern(String text) {
        this.text = text;
        String stem = Source.withoutExtension(text);
        this.extension = UserFiles.lower(text.substring(Math.min(stem.length() + 1, text.length())));
        this.segments = Stream.of(stem.split("/+")).map(this::segment).toList();
    }

    /** One pattern for each way of making the choices, in the order written. */
    static List<FilePattern> parse(String written) {
        String text = written.strip()
                .replace('\\', '/')
                .replaceAll("\\{([a-z]++)}", "<$1>")
                .replaceFirst("^\\./", "");
        List<String> texts = new ArrayList<>(List.of(text));
        for (int at = 0; at < texts.size(); ) {
            String one = texts.get(at);
            Matcher choice = CHOICE.matcher(one);
            if (one.length() > MAX_LENGTH || texts.size() > MAX_CHOICES) {
                throw new BadInputException("The pattern %s has more than %d characters or %d choices."
                        .formatted(quote(written), MAX_LENGTH, MAX_CHOICES));
            }
            if (choice.find()) {
                texts.remove(at);
                texts.addAll(
                        at,
                        Stream.of(choice.group(1).split("\\|", -1))
                                .map(part -> one.substring(0, choice.start()) + part + one.substring(choice.end()))
                                .toList());
            } else if (one.matches("(?s)/.*|[A-Za-z]:/.*|(.*/)?\\.\\.(/.*)?|")) {
                throw new BadInputException(
                        "The pattern %s must be a path inside the dataset's folder.".formatted(quote(written)));
            } else {
                at++;
            }
        }
        return texts.stream().map(FilePattern::new).toList();
    }

    static List<FilePattern> parse(List<String> written) {
        return written.stream().flatMap(text -> parse(text).stream()).toList();
    }

    /** Empty if the pattern leaves it open. */
    String extension() {
        return extension;
    }

    boolean has(String placeholder) {
        return segments.stream().anyMatch(segment -> segment.placeholders.contains(placeholder));
    }

    /** @param extensions those that will do if the pattern names none */
    List<Match> find(FileTree tree, Set<String> extensions) {
        Set<String> allowed = extension.isEmpty() ? extensions : Set.of(extension);
        List<Match> matches = new ArrayList<>();
        tree.folders().forEach((folder, files) -> {
            Map<String, String> ofFolder = match(folder, segments.size() - 1);
            for (Source file : ofFolder == null ? List.<Source>of() : files) {
                Map<String, String> values = new LinkedHashMap<>(ofFolder);
                if (allowed.contains(file.extension()) && match(segments.getLast(), file.stem(), values)) {
                    matches.add(new Match(file, values));
                }
            }
        });
        return matches;
    }

    /** The placeholders' values in a sample's name, or null if it does not match. */
    @Nullable
    Map<String, String> match(String name) {
        return match(name, segments.size());
    }

    @Override
    public String toString() {
        return text;
    }

    private @Nullable Map<String, String> match(String path, int count) {
        String[] parts = path.isEmpty() ? new String[0] : path.split("/");
        if (parts.length != count) {
            return null;
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            if (!match(segments.get(i), parts[i], values)) {
                return null;
            }
        }
        return values;
    }

    /** A placeholder that occurs twice must have the same value. */
    private static boolean match(Segment segment, String part, Map<String, String> values) {
        Matcher matcher = segment.regex.matcher(part);
        if (!matcher.matches()) {
            return false;
        }
        for (int i = 0; i < segment.placeholders.size(); i++) {
            String earlier = values.putIfAbsent(segment.placeholders.get(i), matcher.group(i + 1));
            if (earlier != null && !earlier.equalsIgnoreCase(matcher.group(i + 1))) {
                return false;
            }
        }
        return true;
    }

    private Segment segment(String part) {
        var regex = new StringBuilder();
        List<String> placeholders = new ArrayList<>();
        Matcher wildcard = WILDCARD.matcher(part);
        int end = 0;
        for (int count = 1; wildcard.find(); count++, end = wildcard.end()) {
            if (count > MAX_WILDCARDS) {
                throw new BadInputException("The pattern %s has more than %d placeholders and wildcards in one name."
                        .formatted(quote(text), MAX_WILDCARDS));
            }
            regex.append(Pattern.quote(part.substring(end, wildcard.start())));
            switch (wildcard.group().charAt(0)) {
                case '*' -> regex.append(".*?");
                case '#' ->
                    regex.append("\\d{").append(wildcard.group().length()).append(",}");
                default -> {
                    regex.append("(.+?)");
                    placeholders.add(wildcard.group(1));
                }
            }
        }
        regex.append(Pattern.quote(part.substring(end)));
        return new Segment(
                Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE), placeholders);
    }
}
