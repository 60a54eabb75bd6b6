package io.bifocal.registry.artifact;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps a cache within its size by removing the files that were used longest ago. A file's time of modification is its
 * last use, so the order outlasts a restart and holds among programs that share the folder.
 */
final class CacheLimit {
    /** Whoever was given a path has this long to open it. */
    private static final Duration LEASE = Duration.ofSeconds(10);

    /** Each look at the folder leaves room for this share of the limit, so that looks are rare. */
    private static final double ROOM = 0.1;

    private record Cached(File file, long bytes, long used) {}

    private final FolderStore cache;
    private final long limit;
    private long room;

    CacheLimit(FolderStore cache, long limit) {
        this.cache = cache;
        this.limit = limit;
    }

    /** Marks a file as used now, and returns whether it is there. */
    static boolean touch(Path file) {
        return file.toFile().setLastModified(Instant.now().toEpochMilli());
    }

    synchronized void makeRoom(long bytes) {
        if (bytes > room) {
            room = Math.max(bytes, (long) (ROOM * limit));
            shrinkTo(limit - room);
        }
        room -= bytes;
    }

    private void shrinkTo(long target) {
        List<Cached> files = cache.files()
                .map(file -> new Cached(file, file.length(), file.lastModified()))
                .sorted(Comparator.comparingLong(Cached::used))
                .toList();
        long total = files.stream().mapToLong(Cached::bytes).sum();
        long leased = Instant.now().minus(LEASE).toEpochMilli();
        for (Cached oldest : files) {
            if (total > target
                    && oldest.file().lastModified() < leased
                    && oldest.file().delete()) {
                total -= oldest.bytes();
            }
        }
    }
}
