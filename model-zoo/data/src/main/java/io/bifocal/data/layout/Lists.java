package io.bifocal.data.layout;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.Table;
import io.bifocal.data.files.UserFiles;
import io.bifocal.data.label.LabelFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the files that say which samples are in which split or scene. */
final class Lists {
    private static final Pattern FIELDS = Pattern.compile("[\\s,;|]+");
    private static final Pattern HEADER = Pattern.compile("(?i)((file|image)[ _]?)?(names?|id|path)|file|image");
    private static final Set<String> YES = Set.of("1", "1.0", "true", "yes", "y", "x");
    private static final Set<String> NO = Set.of("", "0", "0.0", "false", "no", "n", "-", "na", "n/a", "nan", "null");
    private static final int MAX_FRAMES = 2_000_000;

    record Line(String text, String group) {
        /** Lists for other loaders have each sample's files side by side. */
        String firstField() {
            return FIELDS.split(text, 2)[0];
        }
    }

    private Lists() {}

    /**
     * @param noun {@code split} or {@code scene}
     * @param group that the whole file lists, or null if the file itself must say
     */
    static List<Line> read(Source file, String noun, @Nullable String group) {
        boolean json = file.extension().equals("json");
        if (group == null) {
            return json ? ranges(file) : table(Table.read(file.path()), noun);
        }
        Stream<String> names = json
                ? LabelFile.coco(file.path()).images().keySet().stream()
                : UserFiles.lines(file.path(), UserFiles.MAX_LIST_MEGABYTES).stream()
                        .map(line -> line.replace("\"", "").replaceFirst("^[\\s,;|]++", ""))
                        .filter(line -> !line.isEmpty() && !line.startsWith("#"));
        return names.map(name -> new Line(name, group))
                .filter(line -> !HEADER.matcher(line.firstField()).matches())
                .toList();
    }

    /** The column named for the noun. Scenes may instead have a column each, of ticks or of names. */
    private static List<Line> table(Table table, String noun) {
        List<String> header = table.header();
        boolean named = header.contains(noun) || header.contains(noun + "s");
        if (!named && noun.equals("split")) {
            throw new BadInputException("It has no column called split.");
        }
        List<Line> lines = new ArrayList<>();
        for (int column = 0; column < header.size(); column++) {
            String title = header.get(column);
            if (named
                    ? title.matches(noun + "s?")
                    : column != table.nameColumn() && !title.matches("|splits?|id|index")) {
                addColumn(table, column, noun, lines);
            }
        }
        return lines;
    }

    private static void addColumn(Table table, int column, String noun, List<Line> lines) {
        String title = table.header().get(column);
        boolean ticks = !title.startsWith(noun)
                && table.rows().stream()
                        .map(row -> UserFiles.lower(row.get(column)))
                        .allMatch(cell -> YES.contains(cell) || NO.contains(cell));
        for (List<String> row : table.rows()) {
            String name = row.get(table.nameColumn());
            String cell = UserFiles.lower(row.get(column));
            if (ticks && YES.contains(cell)) {
                lines.add(new Line(name, title));
            } else if (!ticks && !cell.matches("-|na|n/a|nan|null")) {
                Stream.of(cell.split("[,;|]"))
                        .filter(group -> !group.isBlank())
                        .map(group -> noun.equals("split")
                                ? FolderName.splitNames(List.of(group)).getOrDefault(group, group)
                                : group)
                        .forEach(group -> lines.add(new Line(name, group)));
            }
        }
    }

    /**
     * M3FD's scenario.json: {@code [{name, scene: [{range: [{min, max}]}]}]}, with frame numbers that are inclusive.
     */
    private static List<Line> ranges(Source file) {
        List<Line> lines = new ArrayList<>();
        try {
            JsonNode scenes = JsonMapper.shared().readTree(UserFiles.text(file.path(), UserFiles.MAX_TEXT_MEGABYTES));
            for (JsonNode scene : scenes) {
                for (JsonNode range : scene.findParents("min")) {
                    long first = range.path("min").asLong();
                    for (long frame = first; frame <= range.path("max").asLong(); frame++) {
                        if (lines.size() == MAX_FRAMES) {
                            throw new BadInputException(
                                    "Its ranges hold more than %s frames.".formatted(UserFiles.count(MAX_FRAMES)));
                        }
                        lines.add(new Line(
                                "%05d".formatted(frame), scene.path("name").asString()));
                    }
                }
            }
        } catch (JacksonException e) {
            throw new BadInputException("It is not JSON with ranges of frames: " + e.getOriginalMessage(), e);
        }
        if (lines.isEmpty()) {
            throw new BadInputException(
                    "It has no range of frames. To use a COCO file as a list, give its scene a name.");
        }
        return lines;
    }
}
