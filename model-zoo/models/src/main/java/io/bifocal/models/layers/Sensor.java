package io.bifocal.models.layers;

import java.util.Locale;

/** The colour camera, or the second sensor: depth, thermal or infrared. */
public enum Sensor {
    RGB,
    AUX;

    public Sensor other() {
        return this == RGB ? AUX : RGB;
    }

    /** As it appears in the names of inputs and parameters. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
