package io.bifocal.workers.activity;

/** The worker is shutting down, and leaves the rest of the activity to another. */
public final class StoppingException extends RuntimeException {
    StoppingException() {
        super("The worker was stopped.");
    }
}
