package io.bifocal.data.detection;

import io.bifocal.data.Label;
import java.util.List;

/** The objects of a sample, in fractions of its width and height, so that they hold at any size. */
public record Boxes(List<Box> boxes) implements Label {}
