package io.bifocal.data.label;

import io.bifocal.data.detection.Box;
import io.bifocal.data.files.UserFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a dataset's label files become boxes.
 *
 * @param vedai whether text files are in VEDAI's format, which cannot be told from their content
 * @param clip whether a box may reach any distance outside its image
 * @param scale whether labels that were drawn on another size of the image are scaled to it
 * @param keepDifficult whether VOC's difficult objects are like any other
 */
public record LabelRules(
        Classes classes,
        boolean vedai,
        boolean clip,
        boolean scale,
        boolean keepDifficult,
        @Nullable Reasonable reasonable) {

    /** In validation and test splits, an object outside these limits, in pixels, is a region to ignore. */
    public record Reasonable(int height, int occlusion, int margin) {}

    /** @param width of the file, border included; likewise {@code height} */
    public record Frame(int width, int height, int border, String split) {}

    public LabelRules with(Classes others) {
        return new LabelRules(others, vedai, clip, scale, keepDifficult, reasonable);
    }

    /** Reads the labels of one image from a file of their own. */
    public Annotation read(Path file) {
        if (UserFiles.lowerName(file).endsWith(".xml")) {
            return Voc.read(file);
        }
        List<String> lines = UserFiles.lines(file, UserFiles.MAX_TEXT_MEGABYTES);
        if (vedai) {
            return Vedai.readOne(file, lines);
        }
        return BbGt.holds(lines) ? BbGt.read(lines, classes.names()) : Yolo.read(lines, classes.ids());
    }

    /**
     * In fractions of what lies inside the border. Whatever a rule changes is counted in {@code changes}.
     *
     * @throws BadLabelException if any box cannot be used
     */
    public List<Box> boxes(Annotation annotation, Frame frame, Map<String, Integer> changes) {
        return new Placement(this, annotation, frame, changes).boxes();
    }
}
