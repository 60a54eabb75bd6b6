package io.bifocal.data.label;

import io.bifocal.data.detection.Box;
import java.util.ArrayList;
import java.util.List;

/** The text format of Dollár's toolbox, version 3, in which KAIST's labels come. */
final class BbGt {
    private static final String FORM = "class, left, top, width, height, occlusion, four for what shows, ignore, angle";

    private BbGt() {}

    static boolean holds(List<String> lines) {
        return lines.stream().anyMatch(line -> line.startsWith("%") && line.contains("bbGt"));
    }

    static Annotation read(List<String> lines, List<String> classes) {
        List<Mark> marks = new ArrayList<>();
        Fields.forEachLine(lines, 12, FORM, classes, (line, fields) -> {
            double left = Fields.number(fields.get(1));
            double top = Fields.number(fields.get(2));
            marks.add(new Mark(
                    line,
                    fields.getFirst(),
                    left,
                    top,
                    left + Fields.number(fields.get(3)),
                    top + Fields.number(fields.get(4)),
                    Fields.number(fields.get(10)) == 0 ? Box.Kind.OBJECT : Box.Kind.CROWD,
                    (int) Fields.number(fields.get(5))));
        });
        return Annotation.inPixels("Line", marks, 0, 0);
    }
}
