package io.bifocal.data.dataset;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What reading an entry's files showed.
 *
 * @param sample null exactly when there are problems
 * @param files the files that the sample needs, by the digests that it calls them
 */
public record CheckedEntry(@Nullable SampleRecord sample, Map<String, Path> files, List<Problem> problems) {}
