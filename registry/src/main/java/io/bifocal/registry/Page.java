package io.bifocal.registry;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param next the cursor that gives the following page; null on the last one */
public record Page<T>(List<T> items, @Nullable String next) {}
