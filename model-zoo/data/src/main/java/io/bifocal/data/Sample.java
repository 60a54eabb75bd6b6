package io.bifocal.data;

import io.bifocal.data.image.Image;

/**
 * One scene as the colour camera and the second sensor (depth, thermal or infrared) saw it. A sensor that the dataset
 * lacks is black.
 */
public record Sample(String name, Image rgb, Image aux, Label label) {}
