package io.bifocal.data.dataset;

import io.bifocal.data.files.UserFiles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What the files of a folder are, as its name tells. */
enum Role {
    RGB("colour image", "rgb, vi, vis, visible, color, colour, image, images, img"),
    AUX("depth, thermal or infrared image", "ir, infrared, t, thermal, lwir, depth, depths"),
    MASK("mask", "gt, gts, mask, masks"),
    BOXES("label file", "labels, label");

    private final String noun;
    private final String folders;

    Role(String noun, String folders) {
        this.noun = noun;
        this.folders = folders;
    }

    /** Letter case and a split's prefix, as in {@code train_masks}, make no difference. */
    static Optional<Role> of(Path folder) {
        String name = UserFiles.lowerName(folder).replaceFirst("^(train|val|test)_", "");
        return Arrays.stream(values())
                .filter(role -> List.of(role.folders.split(", ")).contains(name))
                .findFirst();
    }

    String noun() {
        return noun;
    }

    String folders() {
        return folders;
    }

    List<String> extensions() {
        return this == BOXES ? List.of("txt") : List.of("png", "jpg", "jpeg", "bmp", "tif", "tiff");
    }
}
