package io.bifocal.data.label;

import io.bifocal.data.BadInputException;
import io.bifocal.data.detection.Box;
import io.bifocal.data.files.UserFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** COCO's JSON, read one element at a time, so that outlines take no memory. Ids may be numbers or text. */
final class Coco {
    private static final int MAX_MEGABYTES = 512;
    private static final JsonMapper JSON = JsonMapper.builder()
            // Python writes NaN, which should fail one image and not the file.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final Map<String, Picture> pictures = new LinkedHashMap<>();
    private final Map<String, String> categories = new LinkedHashMap<>();

    /** By image id, and named by category id. */
    private final Map<String, List<Mark>> marks = new HashMap<>();

    private record Picture(String file, int width, int height) {}

    private Coco() {}

    static LabelFile read(Path file) {
        var coco = new Coco();
        try (JsonParser json = open(file)) {
            boolean annotated = false;
            while (json.nextToken() == JsonToken.PROPERTY_NAME) {
                String key = json.currentName();
                json.nextToken();
                annotated |= key.equals("annotations");
                switch (key) {
                    case "images" -> forEach(json, coco::addPicture);
                    case "categories" -> forEach(json, coco::addCategory);
                    case "annotations" -> forEach(json, coco::addMark);
                    default -> json.skipChildren();
                }
            }
            if (!annotated || coco.pictures.isEmpty() || json.nextToken() != null) {
                throw notCoco();
            }
        } catch (JacksonException e) {
            String line =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw new BadInputException("It is not valid JSON%s: %s".formatted(line, e.getOriginalMessage()), e);
        }
        return coco.result();
    }

    static boolean holds(Path file) {
        try (JsonParser json = open(file)) {
            while (json.nextToken() == JsonToken.PROPERTY_NAME) {
                if (json.currentName().matches("images|annotations")) {
                    return true;
                }
                json.nextToken();
                json.skipChildren();
            }
            return false;
        } catch (JacksonException | BadInputException e) {
            return UserFiles.lowerName(file).matches(".*(instances|annotation|coco).*");
        }
    }

    private static JsonParser open(Path file) {
        try {
            UserFiles.requireWithin(file, MAX_MEGABYTES);
            JsonParser json = JSON.createParser(Files.newInputStream(file));
            if (json.nextToken() != JsonToken.START_OBJECT) {
                json.close();
                throw notCoco();
            }
            return json;
        } catch (IOException e) {
            throw UserFiles.unreadable(e);
        }
    }

    private static void forEach(JsonParser json, Consumer<JsonNode> reader) {
        if (!json.isExpectedStartArrayToken()) {
            throw notCoco();
        }
        while (json.nextToken() != JsonToken.END_ARRAY) {
            reader.accept(JSON.readTree(json));
        }
    }

    private void addPicture(JsonNode image) {
        var picture = new Picture(
                text(image, "file_name"),
                image.path("width").asInt(0),
                image.path("height").asInt(0));
        if (pictures.put(text(image, "id"), picture) != null) {
            throw new BadInputException("Two images have the id %s.".formatted(UserFiles.quote(text(image, "id"))));
        }
    }

    private void addCategory(JsonNode category) {
        if (categories.put(text(category, "id"), text(category, "name")) != null) {
            throw new BadInputException(
                    "Two categories have the id %s.".formatted(UserFiles.quote(text(category, "id"))));
        }
    }

    private void addMark(JsonNode annotation) {
        JsonNode box = annotation.path("bbox");
        // A box that is not four numbers fails its own image later, and not the whole file now.
        double left = box.size() == 4 ? box.path(0).asDouble(Double.NaN) : Double.NaN;
        double top = box.path(1).asDouble(Double.NaN);
        List<Mark> ofImage = marks.computeIfAbsent(text(annotation, "image_id"), _ -> new ArrayList<>());
        ofImage.add(new Mark(
                ofImage.size() + 1,
                text(annotation, "category_id"),
                left,
                top,
                left + box.path(2).asDouble(Double.NaN),
                top + box.path(3).asDouble(Double.NaN),
                isSet(annotation, "iscrowd") || isSet(annotation, "ignore") ? Box.Kind.CROWD : Box.Kind.OBJECT,
                0));
    }

    private LabelFile result() {
        Map<String, Annotation> images = new LinkedHashMap<>();
        pictures.forEach((id, picture) -> {
            List<Mark> named = Objects.requireNonNullElse(marks.remove(id), List.<Mark>of()).stream()
                    .map(m -> new Mark(m.position(), name(m.name()), m.x1(), m.y1(), m.x2(), m.y2(), m.kind(), 0))
                    .toList();
            if (images.put(picture.file, Annotation.inPixels("Annotation", named, picture.width, picture.height))
                    != null) {
                throw new BadInputException("It lists the image %s twice.".formatted(UserFiles.quote(picture.file)));
            }
        });
        if (!marks.isEmpty()) {
            // Some image has lost these boxes, and would pass as one with no objects.
            throw new BadInputException(
                    "Annotations belong to image ids that `images` lacks: %s. Correct or remove them."
                            .formatted(UserFiles.examples(
                                    marks.keySet().stream().sorted().toList())));
        }
        List<String> classes = categories.keySet().stream()
                .sorted(Comparator.comparingDouble(id -> Fields.isNumber(id) ? Fields.number(id) : 0))
                .map(this::name)
                .toList();
        return new LabelFile(images, classes);
    }

    private String name(String categoryId) {
        return categories.getOrDefault(categoryId, "category " + categoryId);
    }

    private static boolean isSet(JsonNode annotation, String flag) {
        JsonNode value = annotation.path(flag);
        return value.asBoolean(false) || value.asDouble(0) != 0;
    }

    private static String text(JsonNode element, String key) {
        JsonNode value = element.path(key);
        if (!value.isString() && !value.isNumber()) {
            throw new BadInputException("%s has no %s.".formatted(UserFiles.quote(element.toString()), key));
        }
        // Data frames write the id 7 as 7.0.
        return value.canConvertToExactIntegral()
                ? value.bigIntegerValue().toString()
                : value.asString().strip();
    }

    private static BadInputException notCoco() {
        return new BadInputException("A COCO file is one object with the lists images, annotations and categories.");
    }
}
