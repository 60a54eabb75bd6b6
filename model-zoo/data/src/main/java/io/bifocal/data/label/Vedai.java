package io.bifocal.data.label;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.detection.Box;
import io.bifocal.data.files.UserFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** VEDAI's two formats, whose columns are in different orders. Only a file's name says for which size it was made. */
final class Vedai {
    private static final Pattern SIDE = Pattern.compile("(?i)annotations?(1024|512)");

    private Vedai() {}

    static Annotation readOne(Path file, List<String> lines) {
        List<Mark> marks = new ArrayList<>();
        Fields.forEachLine(
                lines,
                14,
                "centre x and y, angle, class, two flags, four corners' x, their y",
                List.of(),
                (line, fields) -> marks.add(mark(line, fields, 3, 6)));
        return annotation(file, marks);
    }

    static LabelFile readAll(Path file) {
        Map<String, List<Mark>> images = new LinkedHashMap<>();
        Fields.forEachLine(
                UserFiles.lines(file, UserFiles.MAX_LIST_MEGABYTES),
                15,
                "image, centre x and y, angle, four corners' x, their y, class, two flags",
                List.of(),
                (line, fields) -> images.computeIfAbsent(fields.getFirst(), _ -> new ArrayList<>())
                        .add(mark(line, fields, 12, 4)));
        Map<String, Annotation> annotations = new LinkedHashMap<>();
        images.forEach((image, marks) -> annotations.put(image, annotation(file, marks)));
        return new LabelFile(annotations, List.of());
    }

    private static Mark mark(int line, List<String> fields, int classColumn, int cornerColumn) {
        String id = Integer.toString((int) Fields.number(fields.get(classColumn)));
        return Mark.around(line, id, four(fields, cornerColumn), four(fields, cornerColumn + 4), Box.Kind.OBJECT);
    }

    private static double[] four(List<String> fields, int from) {
        return fields.subList(from, from + 4).stream()
                .mapToDouble(Fields::number)
                .toArray();
    }

    private static Annotation annotation(Path file, List<Mark> marks) {
        Matcher named = SIDE.matcher(file.getFileName() + " "
                + requireNonNull(file.toAbsolutePath().getParent()).getFileName());
        int side = named.find() ? Integer.parseInt(named.group(1)) : 0;
        return Annotation.inPixels("Line", marks, side, side);
    }
}
