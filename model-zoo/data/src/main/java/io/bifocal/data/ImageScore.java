package io.bifocal.data;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.bifocal.data.detection.DetectionScore;
import io.bifocal.data.saliency.SaliencyScore;
import tools.jackson.databind.json.JsonMapper;

/**
 * How a model did on one image, in enough detail to score any set of images later. Scores are stored, so a change to
 * one's fields needs a new format name.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "format")
@JsonSubTypes({
    @JsonSubTypes.Type(value = SaliencyScore.class, name = "saliency/1"),
    @JsonSubTypes.Type(value = DetectionScore.First.class, name = "detection/1"),
    @JsonSubTypes.Type(value = DetectionScore.class, name = "detection/2")
})
public interface ImageScore {
    /** The same score in its task's newest format. */
    default ImageScore current() {
        return this;
    }

    default String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    static ImageScore fromJson(String json) {
        return JsonMapper.shared().readValue(json, ImageScore.class).current();
    }
}
