package io.bifocal.data.label;

import io.bifocal.data.detection.Box;
import java.util.ArrayList;
import java.util.List;

/** YOLO's format: on each line a class, then a box's centre x and y, width and height, as fractions of the image. */
final class Yolo {
    private Yolo() {}

    /** @param ids class names in order of id. An id beyond them stays as it is written */
    static Annotation read(List<String> lines, List<String> ids) {
        List<Mark> marks = new ArrayList<>();
        Fields.forEachLine(lines, 5, "class, centre x, centre y, width, height", ids, (line, fields) -> {
            double x = Fields.number(fields.get(1));
            double y = Fields.number(fields.get(2));
            double width = Fields.number(fields.get(3));
            double height = Fields.number(fields.get(4));
            String name = name(fields.getFirst(), ids);
            marks.add(new Mark(
                    line, name, x - width / 2, y - height / 2, x + width / 2, y + height / 2, Box.Kind.OBJECT, 0));
        });
        return new Annotation("Line", marks, 0, 0, true, 0);
    }

    private static String name(String field, List<String> ids) {
        double id = Fields.isNumber(field) ? Fields.number(field) : -1;
        return id >= 0 && id < ids.size() && id == Math.rint(id) ? ids.get((int) id) : field;
    }
}
