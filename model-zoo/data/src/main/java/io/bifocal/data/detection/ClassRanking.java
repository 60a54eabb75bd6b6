package io.bifocal.data.detection;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One class over a set of images: its objects, and its detections from the most confident down. */
final class ClassRanking {
    final int id;

    /** Of each detection. Equal confidences keep the order of their images. */
    double[] confidences;

    int[] images;

    /** How many detections of the class in the same image are more confident. */
    int[] places;

    /** The image of each object of any size. */
    final int[] objectImages;

    private final int[][] outcomes;
    private final int[] objects = new int[Protocol.COUNT];
    private int size;

    private ClassRanking(int id, int detections, int objectCount) {
        this.id = id;
        confidences = new double[detections];
        images = new int[detections];
        places = new int[detections];
        outcomes = new int[Protocol.COUNT][detections];
        objectImages = new int[objectCount];
    }

    /** The classes that have objects, in order of id. No metric is defined for the others. */
    static List<ClassRanking> of(List<DetectionScore> scores) {
        int[] detections = new int[0];
        int[] objectCounts = new int[0];
        for (DetectionScore score : scores) {
            detections = tally(detections, score.classes());
            objectCounts = tally(objectCounts, score.objects()[Protocol.ALL.index()]);
        }
        ClassRanking[] byId = new ClassRanking[objectCounts.length];
        List<ClassRanking> present = new ArrayList<>();
        for (int id = 0; id < byId.length; id++) {
            if (objectCounts[id] > 0) {
                byId[id] = new ClassRanking(id, id < detections.length ? detections[id] : 0, objectCounts[id]);
                present.add(byId[id]);
            }
        }
        for (int image = 0; image < scores.size(); image++) {
            distribute(scores.get(image), image, byId);
        }
        present.parallelStream().forEach(ClassRanking::rank);
        return present;
    }

    int[] outcomes(Protocol protocol) {
        return outcomes[protocol.index()];
    }

    int objects(Protocol protocol) {
        return objects[protocol.index()];
    }

    private static int[] tally(int[] counts, int[] ids) {
        int[] grown = counts;
        for (int id : ids) {
            if (id >= grown.length) {
                grown = Arrays.copyOf(grown, id + 1);
            }
            grown[id]++;
        }
        return grown;
    }

    private static void distribute(DetectionScore score, int image, ClassRanking[] byId) {
        for (int i = 0; i < score.classes().length; i++) {
            int id = score.classes()[i];
            if (id < byId.length && byId[id] != null) {
                byId[id].add(score, i, image);
            }
        }
        for (int protocol = 0; protocol < Protocol.COUNT; protocol++) {
            for (int id : score.objects()[protocol]) {
                if (id < byId.length && byId[id] != null) {
                    byId[id].addObject(protocol, image);
                }
            }
        }
    }

    private void add(DetectionScore score, int detection, int image) {
        confidences[size] = score.confidences()[detection];
        images[size] = image;
        places[size] = size > 0 && images[size - 1] == image ? places[size - 1] + 1 : 0;
        for (int protocol = 0; protocol < outcomes.length; protocol++) {
            outcomes[protocol][size] = score.outcomes()[protocol][detection];
        }
        size++;
    }

    private void addObject(int protocol, int image) {
        if (protocol == Protocol.ALL.index()) {
            objectImages[objects[protocol]] = image;
        }
        objects[protocol]++;
    }

    private void rank() {
        int[] order = Ranking.of(confidences);
        double[] ranked = new double[size];
        for (int rank = 0; rank < size; rank++) {
            ranked[rank] = confidences[order[rank]];
        }
        confidences = ranked;
        images = inOrder(images, order);
        places = inOrder(places, order);
        Arrays.setAll(outcomes, protocol -> inOrder(outcomes[protocol], order));
    }

    private static int[] inOrder(int[] values, int[] order) {
        int[] ranked = new int[order.length];
        for (int rank = 0; rank < order.length; rank++) {
            ranked[rank] = values[order[rank]];
        }
        return ranked;
    }
}
