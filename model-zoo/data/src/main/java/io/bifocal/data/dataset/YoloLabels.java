package io.bifocal.data.dataset;

import io.bifocal.data.BadInputException;
import io.bifocal.data.detection.Box;
import io.bifocal.data.files.UserFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads YOLO label files: on each line a class, then a box's centre x and y, width and height, as fractions. */
final class YoloLabels {
    private static final String FORM = "class, centre x, centre y, width, height";

    /** How far rounding to two decimals can push a box's edge past the image's. */
    private static final double ROUNDING = 0.01;

    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d++[.,]?\\d*+|[.,]\\d++)([eE][+-]?\\d++)?");
    private static final Pattern GAPS = Pattern.compile("[\\s;|\"]+");
    private static final Pattern GAPS_AND_COMMAS = Pattern.compile("[\\s;|\",]+");

    private final List<String> classes;

    YoloLabels(List<String> classes) {
        this.classes = classes;
    }

    /** All of the boxes or none: without one of them, its object would be learned as background. */
    List<Box> read(Path file) {
        List<String> lines = UserFiles.lines(file);
        List<Box> boxes = new ArrayList<>();
        boolean headed = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            List<String> fields = fields(line);
            if (fields.isEmpty() || line.startsWith("#")) {
                continue;
            }
            if (boxes.isEmpty() && isHeading(fields)) {
                headed = true;
                continue;
            }
            try {
                boxes.add(box(fields));
            } catch (BadInputException e) {
                throw new BadInputException(
                        "Line %d, %s: %s".formatted(i + 1, UserFiles.quote(line), e.getMessage()), e);
            }
        }
        if (headed && boxes.isEmpty()) {
            throw new BadInputException(
                    "It holds text but no box. Write %s on each line, or leave it empty.".formatted(FORM));
        }
        return List.copyOf(boxes);
    }

    /** A comma is a decimal mark if the line has its five fields without splitting there. */
    private static List<String> fields(String line) {
        List<String> fields = split(GAPS, line);
        boolean whole = fields.size() == 5 && fields.stream().noneMatch(field -> field.endsWith(","));
        return whole ? fields : split(GAPS_AND_COMMAS, line);
    }

    private static List<String> split(Pattern separator, String line) {
        return separator.splitAsStream(line).filter(field -> !field.isEmpty()).toList();
    }

    /** A title or a header: it starts with no class, and has too few numbers to be a box that was mistyped. */
    private boolean isHeading(List<String> fields) {
        return !isNumber(fields.getFirst())
                && indexOf(fields.getFirst()) < 0
                && fields.stream().filter(YoloLabels::isNumber).count() < 3;
    }

    private Box box(List<String> fields) {
        if (fields.size() != 5) {
            throw new BadInputException("there are %d values, not 5 (%s).".formatted(fields.size(), FORM));
        }
        int classId = classId(fields.getFirst());
        double x = number(fields.get(1));
        double y = number(fields.get(2));
        double width = number(fields.get(3));
        double height = number(fields.get(4));
        if (!(Math.max(Math.abs(x - 0.5) + width / 2, Math.abs(y - 0.5) + height / 2) <= 0.5 + ROUNDING)) {
            throw new BadInputException(
                    "the box reaches outside the image. Give its centre and size as fractions from 0 to 1.");
        }
        var box =
                new Box(classId, edge(x - width / 2), edge(y - height / 2), edge(x + width / 2), edge(y + height / 2));
        if (box.x2() <= box.x1() || box.y2() <= box.y1()) {
            throw new BadInputException("the box has no area. Its width and height must be above 0.");
        }
        return box;
    }

    private int classId(String field) {
        double id = isNumber(field) ? number(field) : indexOf(field);
        if (id < 0 || id >= classes.size() || id != Math.rint(id)) {
            throw new BadInputException("the class %s is unknown; %s has ids 0 to %d."
                    .formatted(UserFiles.quote(field), ClassNames.FILE, classes.size() - 1));
        }
        return (int) id;
    }

    private int indexOf(String name) {
        for (int id = 0; id < classes.size(); id++) {
            if (classes.get(id).equalsIgnoreCase(name)) {
                return id;
            }
        }
        return -1;
    }

    private static double edge(double position) {
        return Math.clamp(position, 0, 1);
    }

    private static boolean isNumber(String field) {
        return NUMBER.matcher(field).matches();
    }

    private static double number(String field) {
        if (!isNumber(field)) {
            throw new BadInputException("%s is not a number.".formatted(UserFiles.quote(field)));
        }
        return Double.parseDouble(field.replace(',', '.'));
    }
}
