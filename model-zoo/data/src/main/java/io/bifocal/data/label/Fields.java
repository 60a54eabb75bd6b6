package io.bifocal.data.label;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Label files with an object on each line, however its values are separated. */
final class Fields {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++[.,]?\\d*+|[.,]\\d++)([eE][+-]?\\d++)?");
    private static final String GAPS = " \t;|\"";

    private Fields() {}

    /**
     * Gives the number and the values of each line that is no comment, title or header. One bad line fails the file:
     * without its box, an object would be learned as background.
     */
    static void forEachLine(
            List<String> lines,
            int count,
            String form,
            List<String> classes,
            BiConsumer<Integer, List<String>> reader) {
        boolean headed = false;
        boolean begun = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            List<String> fields = of(line, count);
            if (fields.isEmpty() || line.startsWith("#") || line.startsWith("%")) {
                continue;
            }
            if (!begun && isHeading(fields, classes)) {
                headed = true;
                continue;
            }
            begun = true;
            try {
                if (fields.size() != count) {
                    throw new BadInputException(
                            "there are %d values, not %d (%s).".formatted(fields.size(), count, form));
                }
                reader.accept(i + 1, fields);
            } catch (BadInputException e) {
                throw new BadInputException(
                        "Line %d, %s: %s".formatted(i + 1, UserFiles.quote(line), e.getMessage()), e);
            }
        }
        if (headed && !begun) {
            throw new BadInputException(
                    "It holds text but no box. Write %s on each line, or leave it empty.".formatted(form));
        }
    }

    static boolean isNumber(String field) {
        return NUMBER.matcher(field).matches();
    }

    static double number(String field) {
        if (!isNumber(field)) {
            throw new BadInputException("%s is not a number.".formatted(UserFiles.quote(field)));
        }
        return Double.parseDouble(field.replace(',', '.'));
    }

    /** A comma is a decimal mark if the line has all its values without splitting there. */
    private static List<String> of(String line, int count) {
        List<String> fields = split(GAPS, line);
        boolean whole = fields.size() == count && fields.stream().noneMatch(field -> field.endsWith(","));
        return whole ? fields : split(GAPS + ",", line);
    }

    private static List<String> split(String separators, String line) {
        List<String> fields = new ArrayList<>();
        for (var tokens = new StringTokenizer(line, separators); tokens.hasMoreTokens(); ) {
            fields.add(tokens.nextToken());
        }
        return fields;
    }

    /** It starts with no class, and has too few numbers to be a box that was mistyped. */
    private static boolean isHeading(List<String> fields, List<String> classes) {
        return !isNumber(fields.getFirst())
                && classes.stream().noneMatch(fields.getFirst()::equalsIgnoreCase)
                && fields.stream().filter(Fields::isNumber).count() < 3;
    }
}
