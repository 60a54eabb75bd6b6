package io.bifocal.workers.activity;

import io.bifocal.registry.experiment.SupersededException;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.client.ActivityCompletionException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An activity's signs of life. Heartbeats and progress reports each have a thread, so that neither a slow step nor a
 * slow database can silence the heartbeats, and the work waits for neither.
 */
public final class Pulse implements AutoCloseable {
    /** Where progress is recorded. */
    public interface Reporter {
        void report(long done, long total);
    }

    private record Progress(long done, long total) {}

    private static final Logger LOG = LoggerFactory.getLogger(Pulse.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final BooleanSupplier workerStopping;
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile Reporter reporter = (_, _) -> {};
    private volatile Progress progress = new Progress(0, 0);
    private volatile @Nullable RuntimeException reasonToStop;

    Pulse(ActivityExecutionContext context, BooleanSupplier workerStopping) {
        this.workerStopping = workerStopping;
        repeat("heartbeat", () -> context.heartbeat(null));
        repeat("progress", this::report);
    }

    public void reportTo(Reporter reporter) {
        this.reporter = reporter;
    }

    /** Notes how far the work has come. It is recorded within a second. */
    public void note(long done, long total) {
        progress = new Progress(done, total);
    }

    /** Notes progress at a point where the work can be abandoned, and throws if it should be. */
    public void reached(long done, long total) {
        note(done, total);
        throwIfStopping();
    }

    /** Records the progress at once. */
    public synchronized void report() {
        Progress now = progress;
        reporter.report(now.done(), now.total());
    }

    /** Whether the worker is stopping, or the attempt has been cancelled or superseded. */
    public boolean stopping() {
        return reasonToStop != null || workerStopping.getAsBoolean();
    }

    public void throwIfStopping() {
        if (stopping()) {
            throw Objects.requireNonNullElseGet(reasonToStop, StoppingException::new);
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void repeat(String name, Runnable signal) {
        Thread.ofPlatform().name(name).daemon().start(() -> {
            try {
                while (!closed.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                    send(signal);
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private void send(Runnable signal) {
        try {
            signal.run();
        } catch (ActivityCompletionException | SupersededException e) {
            reasonToStop = e;
        } catch (RuntimeException e) {
            LOG.warn("Progress could not be recorded, and the work goes on: {}", e.toString());
        }
    }
}
