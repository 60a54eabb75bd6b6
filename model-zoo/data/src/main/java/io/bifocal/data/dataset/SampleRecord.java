package io.bifocal.data.dataset;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bifocal.data.detection.Box;
import io.bifocal.data.image.Calibration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A checked sample as a stored dataset version keeps it, with nothing that depends on the folder it came from. A field
 * may be added if its absence means what it did before; any other change needs a new format name.
 *
 * @param width of the upright colour image inside its border, or of the only sensor's; likewise {@code height}
 * @param rgb the SHA-256 of the file, in hex, or null if the dataset lacks that sensor; likewise {@code aux} and
 *     {@code mask}
 * @param mask null for detection
 * @param boxes in fractions of the width and height; empty for saliency
 * @param border pixels to cut from each side of the files; null for none
 * @param calibration how the second sensor's file is read; null for {@link Calibration#NONE}
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "format")
@JsonTypeName("sample/1")
@JsonPropertyOrder({"name", "split", "scenes", "width", "height", "rgb", "aux", "mask", "boxes", "border", "calibration"
})
public record SampleRecord(
        String name,
        String split,
        List<String> scenes,
        int width,
        int height,
        @Nullable String rgb,
        @Nullable String aux,
        @Nullable String mask,
        List<Box> boxes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer border,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Calibration calibration) {

    /** The digest by which the same scene is known in another split or dataset. */
    public String picture() {
        return rgb != null ? rgb : Objects.requireNonNull(aux);
    }

    public int objects() {
        return (int) boxes.stream().filter(Box::counts).count();
    }

    /** With each class id {@code i} changed to {@code ids[i]}, and without the boxes for which that is negative. */
    public SampleRecord renumbered(int[] ids) {
        List<Box> kept = boxes.stream()
                .filter(box -> ids[box.classId()] >= 0)
                .map(box -> new Box(ids[box.classId()], box.x1(), box.y1(), box.x2(), box.y2(), box.kind()))
                .toList();
        return new SampleRecord(name, split, scenes, width, height, rgb, aux, mask, kept, border, calibration);
    }

    public SampleRecord with(Calibration other) {
        Calibration stated = other.equals(Calibration.NONE) ? null : other;
        return new SampleRecord(name, split, scenes, width, height, rgb, aux, mask, boxes, border, stated);
    }

    /** One line, always the same for the same record. */
    public String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    public static SampleRecord fromJson(String json) {
        return JsonMapper.shared().readValue(json, SampleRecord.class);
    }
}
