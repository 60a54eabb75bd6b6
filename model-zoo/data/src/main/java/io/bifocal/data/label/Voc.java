package io.bifocal.data.label;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bifocal.data.BadInputException;
import io.bifocal.data.detection.Box;
import io.bifocal.data.files.UserFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Pascal VOC's XML, with KAIST's boxes by position and size, and DroneVehicle's polygons and points. */
final class Voc {
    private Voc() {}

    static Annotation read(Path file) {
        // Labelling tools write <path> in the system's own encoding. It is not used, so its bytes may be anything.
        String text = new String(UserFiles.bytes(file, UserFiles.MAX_TEXT_MEGABYTES), UTF_8);
        if (text.indexOf(0) >= 0) {
            throw new BadInputException("The file is not UTF-8 text. Save it as UTF-8.");
        }
        Element root = Element.parse(text.replace("\uFEFF", "").strip());
        if (!root.name().equals("annotation")) {
            throw new BadInputException("Its top element is %s, but that of a VOC file is 'annotation'."
                    .formatted(UserFiles.quote(root.name())));
        }
        List<Element> objects = new ArrayList<>();
        collectObjects(root, objects);
        List<Mark> marks = new ArrayList<>();
        for (int i = 0; i < objects.size(); i++) {
            Element object = objects.get(i);
            int position = i + 1;
            if (object.child("point") == null || object.child("bndbox") != null || object.child("polygon") != null) {
                marks.add(UserFiles.in("Object " + position, () -> mark(position, object)));
            }
        }
        return new Annotation(
                "Object", marks, side(root, "width"), side(root, "height"), false, objects.size() - marks.size());
    }

    /** Some tools wrap the objects in another element. */
    private static void collectObjects(Element parent, List<Element> objects) {
        for (Element child : parent.children()) {
            if (child.name().equals("object")) {
                objects.add(child);
            } else {
                collectObjects(child, objects);
            }
        }
    }

    private static int side(Element root, String name) {
        Element size = root.child("size");
        return size == null || size.text(name).isEmpty() ? 0 : (int) size.number(name);
    }

    private static Mark mark(int position, Element object) {
        String name = object.text("name");
        if (name.isEmpty() || name.contains("\uFFFD")) {
            throw new BadInputException("its <name> is missing, or is not UTF-8 text.");
        }
        Box.Kind kind = object.text("difficult").matches("(?i)1(\\.0*)?|true") ? Box.Kind.DIFFICULT : Box.Kind.OBJECT;
        Element box = object.child("bndbox");
        Element polygon = object.child("polygon");
        if (box == null) {
            if (polygon == null) {
                throw new BadInputException("it has neither <bndbox> nor <polygon>.");
            }
            return Mark.around(position, name, corners(polygon, "x"), corners(polygon, "y"), kind);
        }
        boolean sized = box.child("w") != null;
        double left = box.number(sized ? "x" : "xmin");
        double top = box.number(sized ? "y" : "ymin");
        return new Mark(
                position,
                name,
                left,
                top,
                sized ? left + box.number("w") : box.number("xmax"),
                sized ? top + box.number("h") : box.number("ymax"),
                kind,
                Fields.isNumber(object.text("occlusion")) ? (int) object.number("occlusion") : 0);
    }

    private static double[] corners(Element polygon, String axis) {
        return IntStream.rangeClosed(1, Math.max(3, polygon.children().size() / 2))
                .mapToDouble(corner -> polygon.number(axis + corner))
                .toArray();
    }
}
