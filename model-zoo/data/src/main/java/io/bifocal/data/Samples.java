package io.bifocal.data;

/** Samples in a fixed order. Any thread may ask for any of them. */
public interface Samples {
    int size();

    Sample get(int index);
}
