package io.bifocal.data.detection;

/** A box that a model found, and how sure it is. */
record Detection(Box box, float confidence) {}
