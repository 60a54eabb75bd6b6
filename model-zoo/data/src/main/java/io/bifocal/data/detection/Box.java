package io.bifocal.data.detection;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An upright rectangle around an object. Its holder says in which unit.
 *
 * @param kind stored only if it is not {@link Kind#OBJECT}
 */
public record Box(
        int classId,
        double x1,
        double y1,
        double x2,
        double y2,

        @JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = Plain.class)
        Kind kind) {

    /** Only an object is trained on and has to be found. A detection of the class on another kind is not scored. */
    public enum Kind {
        @JsonProperty("object")
        OBJECT,

        /** One object that need not be found, as VOC's {@code difficult}. It excuses one detection, matched by IoU. */
        @JsonProperty("difficult")
        DIFFICULT,

        /** A region, as COCO's {@code iscrowd} and KAIST's ignore regions. It excuses all detections inside it. */
        @JsonProperty("crowd")
        CROWD
    }

    public Box(int classId, double x1, double y1, double x2, double y2) {
        this(classId, x1, y1, x2, y2, Kind.OBJECT);
    }

    @JsonCreator
    static Box stored(
            @JsonProperty("classId") int classId,
            @JsonProperty("x1") double x1,
            @JsonProperty("y1") double y1,
            @JsonProperty("x2") double x2,
            @JsonProperty("y2") double y2,
            @JsonProperty("kind") @Nullable Kind kind) {
        return new Box(classId, x1, y1, x2, y2, Objects.requireNonNullElse(kind, Kind.OBJECT));
    }

    public Box as(Kind other) {
        return new Box(classId, x1, y1, x2, y2, other);
    }

    /** Whether it is trained on and has to be found. */
    public boolean counts() {
        return kind == Kind.OBJECT;
    }

    double area() {
        return (x2 - x1) * (y2 - y1);
    }

    double iou(Box other) {
        double shared = intersection(other);
        return shared == 0 ? 0 : shared / (area() + other.area() - shared);
    }

    double intersection(Box other) {
        double width = Math.min(x2, other.x2) - Math.max(x1, other.x1);
        double height = Math.min(y2, other.y2) - Math.max(y1, other.y1);
        return width <= 0 || height <= 0 ? 0 : width * height;
    }

    /** Jackson leaves out a value that equals this filter. */
    static final class Plain {
        @Override
        public boolean equals(@Nullable Object other) {
            return other == Kind.OBJECT;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }
}
