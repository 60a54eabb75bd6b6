package io.bifocal.workers.dataset;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Gatherers;

/**
 * Threads for work that computes and may also wait for S3. Being virtual, only one for each core computes at a time.
 */
final class Threads {
    private static final int COUNT = Math.max(32, 2 * Runtime.getRuntime().availableProcessors());

    private Threads() {}

    /** Closing it waits for the work in hand. */
    static ExecutorService pool() {
        return Executors.newFixedThreadPool(COUNT, Thread.ofVirtual().factory());
    }

    /** The results, in order. */
    static <T, R> List<R> map(List<T> items, Function<T, R> work) {
        return items.stream().gather(Gatherers.mapConcurrent(COUNT, work)).toList();
    }
}
