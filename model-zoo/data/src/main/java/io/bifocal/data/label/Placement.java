package io.bifocal.data.label;

import static io.bifocal.data.files.UserFiles.quote;

import io.bifocal.data.Problem.Kind;
import io.bifocal.data.detection.Box;
import io.bifocal.data.files.UserFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Puts one image's marks on it. */
final class Placement {
    /** The share of the image by which rounding to two decimals can push a box's edge past the image's. */
    private static final double ROUNDING = 0.01;

    private final LabelRules rules;
    private final Classes classes;
    private final Annotation annotation;
    private final LabelRules.Frame frame;
    private final Map<String, Integer> changes;
    private final List<Box> boxes = new ArrayList<>();

    Placement(LabelRules rules, Annotation annotation, LabelRules.Frame frame, Map<String, Integer> changes) {
        this.rules = rules;
        this.classes = rules.classes();
        this.annotation = annotation;
        this.frame = frame;
        this.changes = changes;
    }

    List<Box> boxes() {
        checkSize();
        if (annotation.points() > 0) {
            changes.put("Objects dropped because a point gives no box", annotation.points());
        }
        for (Mark mark : annotation.marks()) {
            if (classes.drops(mark.name())) {
                count("Boxes of the class %s dropped".formatted(quote(classes.renamed(mark.name()))));
            } else {
                place(mark);
            }
        }
        return List.copyOf(boxes);
    }

    private boolean statesSize() {
        return annotation.width() > 0 && annotation.height() > 0;
    }

    private void checkSize() {
        if (!statesSize() || (annotation.width() == frame.width() && annotation.height() == frame.height())) {
            return;
        }
        String sizes = "%d × %d".formatted(annotation.width(), annotation.height());
        if (!rules.scale()) {
            throw new BadLabelException(
                    Kind.OTHER_IMAGE_SIZE,
                    ("The labels are for an image of %s, but this one is %d × %d. If it is the same picture resized,"
                                    + " write `scaleLabels: true` in dataset.yaml.")
                            .formatted(sizes, frame.width(), frame.height()));
        }
        if (annotation.width() != annotation.height()
                && Integer.compare(annotation.width(), annotation.height())
                        == Integer.compare(frame.height(), frame.width())) {
            throw new BadLabelException(
                    Kind.OTHER_IMAGE_SIZE,
                    "The labels are for an image of %s, but this one is %d × %d when upright. Turn one of them."
                            .formatted(sizes, frame.width(), frame.height()));
        }
        count("Images whose labels were scaled from " + sizes);
    }

    private void place(Mark mark) {
        boolean region = classes.ignores(mark.name());
        int id = classes.idOf(mark.name());
        if (id < 0 && !region) {
            throw fault(
                    mark,
                    Kind.UNKNOWN_CLASS,
                    "the class %s is unknown. %s"
                            .formatted(
                                    quote(mark.name()),
                                    annotation.fractions() && Fields.isNumber(mark.name())
                                            ? "The list of classes has ids 0 to %d."
                                                    .formatted(classes.ids().size() - 1)
                                            : "The classes are %s. Put it under `classes`, `rename`, `drop` or `ignore` in dataset.yaml."
                                                    .formatted(UserFiles.examples(classes.names()))));
        }
        double width = annotation.fractions() ? 1 : statesSize() ? annotation.width() : frame.width();
        double height = annotation.fractions() ? 1 : statesSize() ? annotation.height() : frame.height();
        var whole = new Box(id, mark.x1() / width, mark.y1() / height, mark.x2() / width, mark.y2() / height);
        checkRange(mark, whole);
        double x1 = inside(whole.x1(), frame.width());
        double y1 = inside(whole.y1(), frame.height());
        double x2 = inside(whole.x2(), frame.width());
        double y2 = inside(whole.y2(), frame.height());
        if (x2 <= x1 || y2 <= y1) {
            count("Boxes dropped because they lie in the border");
            return;
        }
        if (overhang(whole) > 0.5 - frame.border()) {
            count("Boxes clipped to the image");
        }
        if (region) {
            count("Boxes of the class %s made regions to ignore".formatted(quote(mark.name())));
            for (int each = 0; each < classes.names().size(); each++) {
                boxes.add(new Box(each, x1, y1, x2, y2, Box.Kind.CROWD));
            }
            return;
        }
        if (!Fields.isNumber(mark.name()) && !classes.renamed(mark.name()).equals(UserFiles.composed(mark.name()))) {
            count("Boxes renamed from %s to %s".formatted(quote(mark.name()), quote(classes.renamed(mark.name()))));
        }
        boxes.add(new Box(id, x1, y1, x2, y2, kind(mark, whole)));
    }

    private void checkRange(Mark mark, Box box) {
        if (!Double.isFinite(box.x1() + box.y1() + box.x2() + box.y2())) {
            throw fault(mark, Kind.BAD_LABEL, "the box is not four numbers.");
        }
        if (box.x2() <= box.x1() || box.y2() <= box.y1()) {
            throw fault(mark, Kind.BAD_LABEL, "the box has no area. Its width and height must be above 0.");
        }
        if (!annotation.fractions() && Math.max(mark.x2(), mark.y2()) <= 1 && mark.x2() - mark.x1() < 1) {
            throw fault(mark, Kind.BAD_LABEL, "the box is under a pixel wide. Give it in pixels, not in fractions.");
        }
        double beyond = Math.max(Math.max(-box.x1(), -box.y1()), Math.max(box.x2(), box.y2()) - 1);
        boolean shows = Math.max(box.x1(), box.y1()) < 1 && Math.min(box.x2(), box.y2()) > 0;
        if (!shows || (beyond > ROUNDING && overhang(box) > 1 && !rules.clip())) {
            throw fault(
                    mark,
                    Kind.BOX_OUT_OF_RANGE,
                    String.format(
                            Locale.ROOT,
                            "the box reaches %.0f pixels outside the image of %d × %d. %s",
                            overhang(box),
                            frame.width(),
                            frame.height(),
                            shows
                                    ? "If that is meant, write `clip: true` in dataset.yaml."
                                    : annotation.fractions()
                                            ? "Give its centre and size as fractions from 0 to 1."
                                            : "The labels may be for a larger image."));
        }
    }

    private Box.Kind kind(Mark mark, Box box) {
        LabelRules.Reasonable limits = rules.reasonable();
        boolean scored = frame.split().startsWith("test") || frame.split().startsWith("val");
        // The tolerance keeps a box of exactly the limit, which the division into fractions may have rounded.
        if (limits != null
                && scored
                && ((box.y2() - box.y1()) * frame.height() < limits.height() - 1e-6
                        || mark.occlusion() > limits.occlusion()
                        || overhang(box) > 1e-6 - limits.margin())) {
            count("Boxes made regions to ignore because they are too small, too hidden or at the edge");
            return Box.Kind.CROWD;
        }
        return mark.kind() == Box.Kind.DIFFICULT && rules.keepDifficult() ? Box.Kind.OBJECT : mark.kind();
    }

    /** The most pixels by which the box passes an edge of the file; negative if it keeps clear of all. */
    private double overhang(Box box) {
        return Math.max(
                Math.max(-box.x1(), box.x2() - 1) * frame.width(), Math.max(-box.y1(), box.y2() - 1) * frame.height());
    }

    /** From a fraction of the file to one of what lies inside its border. */
    private double inside(double fraction, int length) {
        int border = frame.border();
        return Math.clamp(border == 0 ? fraction : (fraction * length - border) / (length - 2 * border), 0, 1);
    }

    private void count(String change) {
        changes.merge(change, 1, Integer::sum);
    }

    private BadLabelException fault(Mark mark, Kind kind, String message) {
        return new BadLabelException(kind, "%s %d: %s".formatted(annotation.unit(), mark.position(), message));
    }
}
