package io.bifocal.models.ldfe;

import io.bifocal.models.Pretrained;
import io.bifocal.models.ldfe.LdfeConfig.Backbone;
import java.util.List;

/** A YOLO's or a ResNet's backbone goes into each stream. Only YOLOv8 also has this model's neck and head. */
record PretrainedBackbone(Backbone backbone) implements Pretrained {
    @Override
    public List<String> names(String parameter) {
        String[] path = parameter.split("\\.", 2);
        return switch (path[0]) {
            case "rgb", "aux" -> backbone == Backbone.RESNET50 ? List.of(path[1]) : yolo(path[1]);
            case "neck" -> backbone == Backbone.V8 ? yolo(path[1]) : List.of();
            case "head" -> backbone == Backbone.V8 ? yolo("22." + path[1]) : List.of();
            default -> List.of();
        };
    }

    /** A convolution goes with its batch norm, and a ResNet's bottleneck is one whole. */
    @Override
    public String layer(String parameter) {
        return Pretrained.super.layer(parameter).replaceFirst("\\b(conv\\d?|bn\\d?|downsample\\.\\d)\\.$", "");
    }

    /** A C2f's last convolution reads every bottleneck's output, so a deeper block adds inputs at the end. */
    @Override
    public boolean widens(String parameter) {
        return backbone == Backbone.V8 && parameter.matches("(rgb|aux)\\.[2468]\\.cv2\\.conv\\.weight");
    }

    /** The network numbers its layers under {@code model}, and Ultralytics' wrapper holds the network there too. */
    private static List<String> yolo(String name) {
        return List.of("model." + name, "model.model." + name);
    }
}
