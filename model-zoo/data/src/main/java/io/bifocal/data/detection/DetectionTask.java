package io.bifocal.data.detection;

import static java.util.Objects.requireNonNull;

import io.bifocal.data.Assessment;
import io.bifocal.data.BadInputException;
import io.bifocal.data.Batch;
import io.bifocal.data.ImageScore;
import io.bifocal.data.Outputs;
import io.bifocal.data.Sample;
import io.bifocal.data.Task;
import io.bifocal.data.TrainingView;
import io.bifocal.data.augment.Batches;
import io.bifocal.data.augment.Composition;
import io.bifocal.data.augment.Tile;
import io.bifocal.data.statistics.Resamples;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Pairs are letterboxed. The target is [batch, rows, 5]: x1, y1, x2, y2 in input pixels, then the class, padded with
 * rows of zeros. A model gives {@code boxes} (anchors × 4, likewise) and {@code scores} (anchors × classes).
 */
public final class DetectionTask implements Task {
    /** Rows come in multiples of this, so that a run meets few distinct shapes. */
    private static final int ROW_STEP = 8;

    private static final double MIN_SIDE = 2;
    private static final double MIN_VISIBLE = 0.1;
    private static final double MAX_ASPECT = 100;

    @Override
    public String name() {
        return "detection";
    }

    @Override
    public String headline() {
        return "map50";
    }

    @Override
    public double fitness(Map<String, Double> metrics) {
        return 0.1 * requireNonNull(metrics.get("map50")) + 0.9 * requireNonNull(metrics.get("map"));
    }

    @Override
    public Batch trainingBatch(TrainingView view, int epoch, int[] indices) {
        List<Composition> squares = Batches.compose(view, epoch, indices, sample -> Letterbox.fit(sample, view.side()));
        List<List<Box>> boxes =
                squares.stream().map(DetectionTask::visibleBoxes).toList();
        int most = boxes.stream().mapToInt(List::size).max().orElse(0);
        int rows = Math.max(Math.ceilDiv(most, ROW_STEP), 1) * ROW_STEP;
        float[] target = new float[indices.length * rows * 5];
        for (int image = 0; image < indices.length; image++) {
            int at = image * rows * 5;
            for (Box box : boxes.get(image)) {
                target[at++] = (float) box.x1();
                target[at++] = (float) box.y1();
                target[at++] = (float) box.x2();
                target[at++] = (float) box.y2();
                target[at++] = box.classId();
            }
        }
        return Batches.draw(squares, view.side(), target, new int[] {indices.length, rows, 5});
    }

    @Override
    public Batch inputBatch(List<Sample> samples, int side) {
        return Batches.input(samples, side, sample -> Letterbox.fit(sample, side));
    }

    @Override
    public ImageScore score(Sample sample, int side, Map<String, float[]> outputs) {
        return Matching.score(detections(sample, side, outputs), targets(sample));
    }

    @Override
    public Map<String, Double> summarise(List<ImageScore> scores) {
        return new DetectionSummary(own(scores)).metrics();
    }

    @Override
    public Assessment assess(List<ImageScore> scores, List<String> classes) {
        return new DetectionSummary(own(scores)).assess(classes::get);
    }

    @Override
    public double[] resample(List<ImageScore> scores, Resamples resamples) {
        return ResampledPrecision.map50(ClassRanking.of(own(scores)), resamples);
    }

    /** In pixels of the sample. */
    private static List<Detection> detections(Sample sample, int side, Map<String, float[]> outputs) {
        float[] boxes = Outputs.require(outputs, "boxes");
        float[] scores = Outputs.require(outputs, "scores");
        int anchors = boxes.length / 4;
        if (anchors == 0 || boxes.length % 4 != 0 || scores.length % anchors != 0) {
            throw new BadInputException(
                    "The model gave %d box values and %d scores, which is not anchors × 4 and anchors × classes."
                            .formatted(boxes.length, scores.length));
        }
        Letterbox letterbox = Letterbox.of(sample, side);
        return Suppression.apply(boxes, scores, scores.length / anchors).stream()
                .map(found -> new Detection(inPixels(letterbox.toSample(found.box()), sample), found.confidence()))
                .toList();
    }

    private static List<Target> targets(Sample sample) {
        return ((Boxes) sample.label())
                .boxes().stream().map(box -> new Target(inPixels(box, sample))).toList();
    }

    private static Box inPixels(Box box, Sample sample) {
        int width = sample.rgb().width();
        int height = sample.rgb().height();
        return new Box(
                box.classId(),
                pixel(box.x1(), width),
                pixel(box.y1(), height),
                pixel(box.x2(), width),
                pixel(box.y2(), height),
                box.kind());
    }

    /** Rounded, so that a label of whole pixels has them again and 32 × 32 stays on the border between two sizes. */
    private static double pixel(double fraction, int length) {
        return Math.rint(fraction * length * 1e6) / 1e6;
    }

    private static List<DetectionScore> own(List<ImageScore> scores) {
        return scores.stream().map(DetectionScore.class::cast).toList();
    }

    /** In pixels of the square, without ignored boxes and those of which too little is left to learn from. */
    private static List<Box> visibleBoxes(Composition square) {
        List<Box> visible = new ArrayList<>();
        for (Tile tile : square.tiles()) {
            for (Box box : ((Boxes) tile.sample().label()).boxes()) {
                double[] corners = tile.place(box.x1(), box.y1(), box.x2(), box.y2());
                double width = corners[2] - corners[0];
                double height = corners[3] - corners[1];
                if (box.counts()
                        && Math.min(width, height) > MIN_SIDE
                        && width * height > MIN_VISIBLE * box.area() * tile.area()
                        && Math.max(width / height, height / width) < MAX_ASPECT) {
                    visible.add(new Box(box.classId(), corners[0], corners[1], corners[2], corners[3]));
                }
            }
        }
        return visible;
    }
}
