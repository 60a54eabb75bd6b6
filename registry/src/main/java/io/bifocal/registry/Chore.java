package io.bifocal.registry;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Work that a program repeats in the background while it runs. A round that fails is left to the next. */
public final class Chore implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

    private final String name;
    private final Duration interval;
    private final Runnable round;
    private final Semaphore wakeUps = new Semaphore(0);
    private final Thread thread;
    private volatile boolean running;
    private boolean failing;

    public Chore(String name, Duration interval, Runnable round) {
        this.name = name;
        this.interval = interval;
        this.round = round;
        this.thread = Thread.ofPlatform().name(name).daemon().unstarted(this::repeat);
    }

    /** Has the next round begin without waiting for the interval. */
    public void wake() {
        wakeUps.release();
    }

    @Override
    public void start() {
        running = true;
        thread.start();
    }

    @Override
    public void stop() {
        running = false;
        thread.interrupt();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    private void repeat() {
        try {
            while (running) {
                runRound();
                if (wakeUps.tryAcquire(interval.toMillis(), TimeUnit.MILLISECONDS)) {
                    wakeUps.drainPermits();
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Logs the start and the end of an outage, and not each round within it. */
    private void runRound() {
        try {
            round.run();
            if (failing) {
                LOG.info("{} works again", name);
            }
            failing = false;
        } catch (RuntimeException e) {
            if (running && !failing) {
                LOG.warn("{} failed and will be retried: {}", name, e.toString());
            }
            failing = true;
        }
    }
}
