package io.bifocal.runtime.training;

import io.bifocal.data.Batch;
import io.bifocal.data.Task;
import io.bifocal.data.TrainingView;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Builds the next few batches in the background, and hands them over in order. */
final class Prefetcher implements AutoCloseable {
    private static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 8);

    private final ExecutorService executor = Executors.newFixedThreadPool(
            THREADS, Thread.ofPlatform().name("batches-", 0).daemon().factory());
    private final Queue<CompletableFuture<List<Batch>>> ahead = new ArrayDeque<>();
    private final Task task;
    private final TrainingView view;
    private final Timetable timetable;
    private final int microBatch;
    private int next;
    private long waitedNanos;

    Prefetcher(Task task, TrainingView view, Timetable timetable, int firstBatch, int microBatch) {
        this.task = task;
        this.view = view;
        this.timetable = timetable;
        this.microBatch = microBatch;
        next = firstBatch;
        fill();
    }

    /** The next batch, as micro-batches. */
    List<Batch> take() {
        CompletableFuture<List<Batch>> batch = ahead.remove();
        fill();
        long start = System.nanoTime();
        try {
            return batch.join();
        } catch (CompletionException e) {
            // Callers tell bad data from other failures by the type.
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            waitedNanos += System.nanoTime() - start;
        }
    }

    Duration waited() {
        return Duration.ofNanos(waitedNanos);
    }

    @Override
    public void close() {
        executor.shutdownNow();
    }

    private void fill() {
        for (; ahead.size() <= THREADS && next < timetable.firstBatch(timetable.steps()); next++) {
            int epoch = timetable.epoch(next);
            List<int[]> parts = MicroBatch.split(timetable.indices(next), microBatch);
            ahead.add(CompletableFuture.supplyAsync(
                    () -> parts.stream()
                            .map(part -> task.trainingBatch(view, epoch, part))
                            .toList(),
                    executor));
        }
    }
}
