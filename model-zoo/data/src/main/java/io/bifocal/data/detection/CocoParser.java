package io.bifocal.data.detection;

import io.bifocal.data.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Reads COCO's labels or results for scoring. It streams, since results run to millions of entries. */
final class CocoParser {
    private static final long MAX_BYTES = 1L << 30;

    /** Python writes NaN and Infinity. They are refused only where they would be scored. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    /** Results that are a bare list have annotations alone. */
    record Contents(List<Item> images, List<Item> categories, List<Item> annotations) {}

    /** An image, a category or an annotation. An id is a Long or a String; a number that is not given is NaN. */
    static final class Item {
        @Nullable
        Object id;

        @Nullable
        Object image;

        @Nullable
        Object category;

        @Nullable
        String name;

        double x = Double.NaN;
        double y;
        double width;
        double height;
        double area = Double.NaN;
        double score = Double.NaN;
        boolean crowd;
        boolean ignore;
    }

    private final Path file;
    private final JsonParser json;
    private final Contents contents = new Contents(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

    private CocoParser(Path file, JsonParser json) {
        this.file = file;
        this.json = json;
    }

    static Contents read(Path file) {
        if (file.toFile().length() > MAX_BYTES) {
            throw new BadInputException(file + " is larger than the limit of 1 GiB. Keep fewer detections an image.");
        }
        if (Files.isDirectory(file)) {
            throw new BadInputException(file + " is a folder, where a COCO JSON file is needed.");
        }
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), Files.newInputStream(file))) {
            return new CocoParser(file, json).document();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (JacksonException e) {
            String where =
                    e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
            throw new BadInputException("%s%s is not valid JSON: %s".formatted(file, where, e.getOriginalMessage()), e);
        }
    }

    private Contents document() {
        JsonToken first = json.nextToken();
        if (first == JsonToken.START_ARRAY) {
            items(contents.annotations);
        } else if (first == JsonToken.START_OBJECT) {
            sections();
        } else {
            throw wrong("the file must hold a JSON list or object");
        }
        if (json.nextToken() != null) {
            throw wrong("a second JSON document begins. Join them into one");
        }
        return contents;
    }

    private void sections() {
        boolean annotated = false;
        for (String key = json.nextName(); key != null; key = json.nextName()) {
            json.nextToken();
            annotated |= key.equals("annotations");
            switch (key) {
                case "images" -> items(contents.images);
                case "categories" -> items(contents.categories);
                case "annotations" -> items(contents.annotations);
                default -> json.skipChildren();
            }
        }
        if (!annotated) {
            throw wrong("the document ends with no `annotations`. Labels need them; results may also be a bare list");
        }
    }

    private void items(List<Item> items) {
        if (json.currentToken() != JsonToken.START_ARRAY) {
            throw wrong("`" + json.currentName() + "` must be a list");
        }
        while (json.nextToken() != JsonToken.END_ARRAY) {
            items.add(item());
        }
    }

    private Item item() {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw wrong("each entry of the list must be a JSON object");
        }
        var item = new Item();
        for (String key = json.nextName(); key != null; key = json.nextName()) {
            if (json.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            }
            switch (key) {
                case "id" -> item.id = id(key);
                case "image_id" -> item.image = id(key);
                case "category_id" -> item.category = id(key);
                case "name" -> item.name = json.getValueAsString();
                case "bbox" -> box(item);
                case "area" -> item.area = number(key);
                case "score" -> item.score = number(key);
                case "iscrowd" -> item.crowd = flag(key);
                case "ignore" -> item.ignore = flag(key);
                default -> {}
            }
            json.skipChildren();
        }
        return item;
    }

    private void box(Item item) {
        boolean list = json.currentToken() == JsonToken.START_ARRAY;
        item.x = side(list);
        item.y = side(list);
        item.width = side(list);
        item.height = side(list);
        if (json.nextToken() != JsonToken.END_ARRAY) {
            throw wrong("`bbox` must be four numbers: left, top, width and height");
        }
        if (item.width < 0 || item.height < 0) {
            throw wrong("`bbox` has a negative width or height. It is left, top, width and height, in pixels");
        }
    }

    private double side(boolean list) {
        if (!list || json.nextToken() == JsonToken.END_ARRAY) {
            throw wrong("`bbox` must be four numbers: left, top, width and height");
        }
        return number("bbox");
    }

    private Object id(String key) {
        if (json.currentToken() == JsonToken.VALUE_STRING) {
            return json.getString();
        }
        if (json.currentToken() != JsonToken.VALUE_NUMBER_INT && number(key) != Math.rint(number(key))) {
            throw wrong("`" + key + "` must be a whole number or text");
        }
        return json.getLongValue();
    }

    private boolean flag(String key) {
        return json.currentToken().isBoolean() ? json.getBooleanValue() : number(key) != 0;
    }

    private double number(String key) {
        if (!json.currentToken().isNumeric() || !Double.isFinite(json.getDoubleValue())) {
            throw wrong("`" + key + "` needs a finite number, without quotes");
        }
        return json.getDoubleValue();
    }

    private BadInputException wrong(String problem) {
        var place = json.currentTokenLocation();
        return new BadInputException(
                "%s, line %d, column %d: %s.".formatted(file, place.getLineNr(), place.getColumnNr(), problem));
    }
}
