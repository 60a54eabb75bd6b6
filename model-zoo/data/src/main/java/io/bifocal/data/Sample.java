package io.bifocal.data;

import io.bifocal.data.image.Image;

/** One scene as the colour camera and the second sensor (depth, thermal or infrared) saw it. */
public record Sample(String name, Image rgb, Image aux, Label label) {}
