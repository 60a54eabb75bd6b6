package io.bifocal.data.detection;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bifocal.data.BadInputException;
import io.bifocal.data.ScoredFiles;
import io.bifocal.data.detection.CocoParser.Contents;
import io.bifocal.data.detection.CocoParser.Item;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scores a file of COCO results against a file of COCO labels. */
public final class DetectionFiles {
    /**
     * @param ignoreRegions whether a label with {@code ignore} set is a crowd; pycocotools overlooks that key
     * @param knownCategories whether to drop, rather than refuse, results of a category that the labels lack
     */
    public record Options(boolean ignoreRegions, boolean knownCategories) {}

    /** Images go in order of id, as in pycocotools, because that breaks ties of confidence. */
    private static final Comparator<Item> BY_ID = Comparator.<Item>comparingLong(
                    item -> item.id instanceof Long number ? number : Long.MAX_VALUE)
            .thenComparing(item -> String.valueOf(item.id));

    private final Path truthFile;
    private final Options options;
    private final Contents truth;
    private final Map<Object, Integer> images;
    private final Map<Object, Integer> categories;
    private final List<String> notes = new ArrayList<>();

    private DetectionFiles(Path truthFile, Contents truth, Options options) {
        this.truthFile = truthFile;
        this.options = options;
        this.truth = truth;
        images = index(truth.images(), "images", truthFile);
        categories = index(truth.categories(), "categories", truthFile);
    }

    public static ScoredFiles score(Path results, Path truth, Options options) {
        List<Contents> read =
                Stream.of(results, truth).parallel().map(CocoParser::read).toList();
        var files = new DetectionFiles(truth, read.getLast(), options);
        List<List<Target>> targets = files.targets();
        List<List<Detection>> detections = files.detections(results, read.getFirst());
        List<DetectionScore> scores = IntStream.range(0, targets.size())
                .parallel()
                .mapToObj(image -> Matching.score(detections.get(image), targets.get(image)))
                .toList();
        return new ScoredFiles(scores.size(), new DetectionSummary(scores).assess(files::className), files.notes);
    }

    private String className(int index) {
        Item category = truth.categories().get(index);
        return requireNonNullElse(category.name, String.valueOf(category.id));
    }

    /** Sorts the items, and finds each by its id. */
    private static Map<Object, Integer> index(List<Item> items, String section, Path file) {
        if (items.isEmpty()) {
            throw new BadInputException(
                    "%s lists no `%s`, as COCO labels must. Name the results first and the labels second."
                            .formatted(file, section));
        }
        items.sort(BY_ID);
        Map<Object, Integer> positions = new HashMap<>();
        for (Item item : items) {
            if (item.id == null || positions.put(item.id, positions.size()) != null) {
                throw new BadInputException("%s: each of the `%s` needs an id of its own, but one has %s."
                        .formatted(file, section, item.id == null ? "none" : "the repeated id " + quote(item.id)));
            }
        }
        return positions;
    }

    private List<List<Target>> targets() {
        List<List<Target>> targets = oneListAnImage();
        int strays = 0;
        int flagged = 0;
        int number = 0;
        for (Item label : truth.annotations()) {
            requireBox(label, truthFile, ++number);
            Integer image = images.get(label.image);
            Integer category = categories.get(label.category);
            if (image == null || category == null) {
                strays++;
                continue;
            }
            boolean crowd = label.crowd || (label.ignore && options.ignoreRegions);
            flagged += label.ignore && !crowd ? 1 : 0;
            double area = label.width * label.height;
            Box box = box(label, category).as(crowd ? Box.Kind.CROWD : Box.Kind.OBJECT);
            targets.get(image).add(new Target(box, area, Double.isNaN(label.area) ? area : label.area));
        }
        if (targets.stream().flatMap(List::stream).allMatch(Target::isCrowd)) {
            throw new BadInputException(
                    truthFile + " has no object in its `images` and `categories` to score against.");
        }
        note(strays, "Labels left out, because the file does not list their image or category: %d.");
        note(flagged, "Labels with `ignore` set that count as objects, as in pycocotools: %d. See --ignore-regions.");
        if (truth.annotations().stream().anyMatch(label -> label.id instanceof Long id && id == 0)) {
            notes.add("A label has the id 0. It counts here; pycocotools takes a match with it for a false alarm.");
        }
        return targets;
    }

    private List<List<Detection>> detections(Path file, Contents results) {
        List<List<Detection>> detections = oneListAnImage();
        int dropped = 0;
        int improbable = 0;
        int number = 0;
        for (Item result : results.annotations()) {
            requireBox(result, file, ++number);
            require(!Double.isNaN(result.score), "score", file, number);
            Integer image = images.get(result.image);
            Integer category = categories.get(result.category);
            if (image == null) {
                throw unknown(file, number, "image_id", result.image, truth.images(), "Score the split that was run.");
            } else if (category != null) {
                detections
                        .get(image)
                        .add(new Detection(box(result, category), result.width * result.height, result.score));
                improbable += result.score < 0 || result.score > 1 ? 1 : 0;
            } else if (options.knownCategories) {
                dropped++;
            } else {
                String advice = "Renumber the results or, if the model knows more classes, add --known-categories.";
                throw unknown(file, number, "category_id", result.category, truth.categories(), advice);
            }
        }
        note(dropped, "Results left out, because the labels lack their category: %d.");
        note(
                improbable,
                "Scores outside 0 to 1: %d. Precision, recall, F1 and the confusion matrix assume that range.");
        note(
                (int) detections.stream().filter(List::isEmpty).count(),
                "Images with no result, whose objects all count as missed: %d.");
        return detections;
    }

    private <T> List<List<T>> oneListAnImage() {
        return Stream.<List<T>>generate(ArrayList::new).limit(images.size()).toList();
    }

    private void note(int count, String message) {
        if (count > 0) {
            notes.add(message.formatted(count));
        }
    }

    private BadInputException unknown(
            Path file, int number, String key, @Nullable Object id, List<Item> known, String advice) {
        return new BadInputException("%s, entry %d: %s %s is not in %s, whose ids run from %s to %s. %s"
                .formatted(
                        file,
                        number,
                        key,
                        quote(id),
                        truthFile,
                        quote(known.getFirst().id),
                        quote(known.getLast().id),
                        advice));
    }

    private static Box box(Item item, int classId) {
        return new Box(classId, item.x, item.y, item.x + item.width, item.y + item.height);
    }

    private static void requireBox(Item item, Path file, int number) {
        require(item.image != null, "image_id", file, number);
        require(item.category != null, "category_id", file, number);
        require(!Double.isNaN(item.x), "bbox", file, number);
    }

    private static void require(boolean present, String key, Path file, int number) {
        if (!present) {
            throw new BadInputException("%s, entry %d has no `%s`.".formatted(file, number, key));
        }
    }

    /** The text "7" is not the number 7. */
    private static String quote(@Nullable Object id) {
        return id instanceof String text
                ? "\"%.60s\"".formatted(text)
                : requireNonNull(id).toString();
    }
}
