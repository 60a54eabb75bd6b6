package io.bifocal.data.layout;

import java.util.Set;

/** What a file is to its sample. */
enum Role {
    RGB("rgb", "colour image"),
    AUX("aux", "depth, thermal or infrared image"),
    MASK("masks", "mask"),
    BOXES("labels", "label file");

    private final String key;
    private final String noun;

    Role(String key, String noun) {
        this.key = key;
        this.noun = noun;
    }

    /** In dataset.yaml. */
    String key() {
        return key;
    }

    String noun() {
        return noun;
    }

    boolean isSensor() {
        return this == RGB || this == AUX;
    }

    Set<String> extensions() {
        return this == BOXES ? Source.LABELS : Source.IMAGES;
    }
}
