package io.bifocal.data.detection;

import io.bifocal.data.ImageScore;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One image's detections, matched to its objects.
 *
 * @param classes of each detection; those of one class come most confident first
 * @param outcomes for each {@link Protocol}, each detection's {@link Outcome}
 * @param objects for each protocol, the class of every object that has to be found
 * @param confusions pairs of a true and a predicted class, one after the other, as {@link Confusions} makes them
 */
public record DetectionScore(int[] classes, double[] confidences, int[][] outcomes, int[][] objects, int[] confusions)
        implements ImageScore {

    /** The format {@code detection/1}, which knew only COCO's matching over all sizes. */
    public record First(List<OfClass> classes) implements ImageScore {
        /** @param hits for each detection, bit t is set if it found an object at threshold t */
        public record OfClass(int id, int objects, double[] confidences, int[] hits) {}

        @Override
        public ImageScore current() {
            int[] ids = classes.stream()
                    .flatMapToInt(one -> IntStream.generate(one::id).limit(one.hits.length))
                    .toArray();
            int[][] outcomes = new int[Protocol.COUNT][ids.length];
            int[][] objects = new int[Protocol.COUNT][0];
            outcomes[Protocol.ALL.index()] = classes.stream()
                    .flatMapToInt(one -> Arrays.stream(one.hits))
                    .map(hits -> hits << Outcome.THRESHOLDS)
                    .toArray();
            objects[Protocol.ALL.index()] = classes.stream()
                    .flatMapToInt(one -> IntStream.generate(one::id).limit(one.objects))
                    .toArray();
            double[] confidences = classes.stream()
                    .flatMapToDouble(one -> Arrays.stream(one.confidences))
                    .toArray();
            return new DetectionScore(ids, confidences, outcomes, objects, new int[0]);
        }
    }
}
