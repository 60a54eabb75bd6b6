package io.bifocal.data.dataset;

import java.nio.file.Path;
import java.util.List;

/** Three files that belong together by name and have not been read yet. The name is unique within the split. */
public record Entry(String name, String split, List<String> scenes, Path rgb, Path aux, Path label) {}
