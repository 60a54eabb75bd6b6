package io.bifocal.workers.dataset;

import static java.util.Objects.requireNonNull;

import io.bifocal.registry.dataset.DatasetImport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A folder that the worker can see. */
record FolderSource(Path folder, DatasetImport request) implements Source {
    /** A file that changes twice within one tick of its file system's clock keeps its times. FAT's is the slowest. */
    private static final Duration TICK = Duration.ofSeconds(2);

    /** Unlike the time of modification, ctime cannot be set back. A stamp that is in doubt holds for one import. */
    @Override
    public String stamp(Path file) {
        try {
            Map<String, Object> state = Files.readAttributes(file, "unix:ino,size,lastModifiedTime,ctime");
            Instant changed = ((FileTime) requireNonNull(state.get("ctime"))).toInstant();
            long modified = ((FileTime) requireNonNull(state.get("lastModifiedTime"))).to(TimeUnit.NANOSECONDS);
            boolean settled = changed.plus(TICK).isBefore(request.createdAt());
            return file + " " + state.get("ino") + " " + state.get("size") + " " + modified + " "
                    + changed.getEpochSecond() + "." + changed.getNano() + (settled ? "" : " " + request.id());
        } catch (IOException _) {
            // Checking the entry reports why.
            return request.id();
        }
    }

    @Override
    public <T> T reading(List<Path> files, Supplier<T> work) {
        return work.get();
    }

    @Override
    public void close() {}
}
