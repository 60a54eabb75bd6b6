package io.bifocal.workers.dataset;

import java.io.Closeable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** Where an import reads from, as a folder that model-zoo can open. */
sealed interface Source extends Closeable permits FolderSource, BucketSource {
    Path folder();

    /** Text that changes whenever the file does. */
    String stamp(Path file);

    /** Runs work that reads these files. Any thread may call this. */
    <T> T reading(List<Path> files, Supplier<T> work);
}
