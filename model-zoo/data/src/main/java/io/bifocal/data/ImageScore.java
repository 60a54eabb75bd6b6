package io.bifocal.data;

/** How a model did on one image, in enough detail to score any set of images later. */
public interface ImageScore {}
