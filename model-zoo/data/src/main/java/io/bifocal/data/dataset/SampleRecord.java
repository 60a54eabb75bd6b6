package io.bifocal.data.dataset;

import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bifocal.data.detection.Box;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A checked sample as a stored dataset version keeps it, with nothing that depends on the folder it came from. A change
 * to these fields, or to how their files are decoded, needs a new format name.
 *
 * @param width of the upright colour image, or of the only sensor's; likewise {@code height}
 * @param rgb the SHA-256 of the file, in hex, or null if the dataset lacks that sensor; likewise {@code aux} and
 *     {@code mask}
 * @param mask null for detection
 * @param boxes in fractions of the width and height; empty for saliency
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "format")
@JsonTypeName("sample/1")
@JsonPropertyOrder({"name", "split", "scenes", "width", "height", "rgb", "aux", "mask", "boxes"})
public record SampleRecord(
        String name,
        String split,
        List<String> scenes,
        int width,
        int height,
        @Nullable String rgb,
        @Nullable String aux,
        @Nullable String mask,
        List<Box> boxes) {

    /** The digest by which the same scene is known in another split or dataset. */
    public String picture() {
        return rgb != null ? rgb : Objects.requireNonNull(aux);
    }

    public int objects() {
        return boxes.size();
    }

    /** One line, always the same for the same record. */
    public String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    public static SampleRecord fromJson(String json) {
        return JsonMapper.shared().readValue(json, SampleRecord.class);
    }
}
