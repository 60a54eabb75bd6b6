package io.bifocal.data;

/** What is true of a sample: a mask or a list of boxes, according to the task. */
public interface Label {}
