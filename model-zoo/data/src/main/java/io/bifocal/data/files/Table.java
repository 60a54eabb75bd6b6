package io.bifocal.data.files;

import io.bifocal.data.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.MappingIterator;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvReadFeature;
import tools.jackson.dataformat.csv.CsvSchema;

/**
 * A CSV file with a row for each sample.
 *
 * @param header in lower case
 * @param nameColumn the one that names the sample
 * @param rows trimmed and as wide as the header, without the blank ones
 */
public record Table(List<String> header, int nameColumn, List<List<String>> rows) {
    private static final Pattern NAME =
            Pattern.compile("((file|image|img|sample|frame)[ _-]?)?(names?|id|path)|file|image|img|sample|frame|stem");
    private static final CsvMapper CSV = CsvMapper.builder()
            .enable(CsvReadFeature.WRAP_AS_ARRAY, CsvReadFeature.TRIM_SPACES)
            .build();

    /**
     * The header is the first row with a column of names and another. It shows the separator; titles may precede it.
     */
    public static Table read(Path file) {
        List<String> lines =
                UserFiles.text(file, UserFiles.MAX_LIST_MEGABYTES).lines().toList();
        for (int at = 0; at < lines.size(); at++) {
            for (char separator : ",;\t|".toCharArray()) {
                List<String> header = Stream.of(lines.get(at).split(Pattern.quote("" + separator)))
                        .map(cell -> UserFiles.lower(cell.replace("\"", "").strip()))
                        .toList();
                // A column called id is often only the row's number.
                String name = header.stream()
                        .filter(NAME.asMatchPredicate())
                        .min(Comparator.comparing(cell -> cell.endsWith("id")))
                        .orElse(null);
                if (name != null
                        && header.stream().filter(cell -> !cell.isEmpty()).count() > 1) {
                    String body = String.join("\n", lines.subList(at + 1, lines.size()));
                    return new Table(header, header.indexOf(name), rows(body, separator, header));
                }
            }
        }
        throw new BadInputException("It has no header row with a column called name, file or image, and one more.");
    }

    private static List<List<String>> rows(String text, char separator, List<String> header) {
        List<List<String>> rows = new ArrayList<>();
        try (MappingIterator<String[]> records = CSV.readerFor(String[].class)
                .with(CsvSchema.emptySchema().withColumnSeparator(separator).withComments())
                .readValues(text)) {
            while (records.hasNext()) {
                List<String> cells = new ArrayList<>(
                        Stream.of(records.next()).map(String::strip).toList());
                if (cells.stream().skip(header.size()).anyMatch(cell -> !cell.isEmpty())) {
                    throw new BadInputException("The row %s has more cells than the header. Quote a cell that holds %s."
                            .formatted(UserFiles.quote(String.join(" ", cells)), UserFiles.quote("" + separator)));
                }
                while (cells.size() < header.size()) {
                    cells.add("");
                }
                List<String> row = List.copyOf(cells.subList(0, header.size()));
                if (!String.join("", row).isEmpty()
                        && !row.stream().map(UserFiles::lower).toList().equals(header)) {
                    rows.add(row);
                }
            }
        } catch (JacksonException e) {
            throw new BadInputException("It is not valid CSV: " + e.getOriginalMessage(), e);
        }
        return rows;
    }
}
