package io.bifocal.workers.activity;

import io.bifocal.data.BadInputException;
import io.bifocal.registry.experiment.Attempts;
import io.bifocal.runtime.training.DivergedException;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;

/** Decides which failures are worth another attempt, and words them for users. */
public final class Failures {
    private static final int MAX_MESSAGE = 4000;

    private Failures() {}

    /** A failure that the same inputs would cause again. */
    public static ApplicationFailure permanent(String message) {
        return ApplicationFailure.newNonRetryableFailure(message, "Permanent");
    }

    /** What to throw to Temporal. Its original message is the one to show. */
    public static ApplicationFailure classify(Throwable failure) {
        // Loaders and parallel streams wrap what their threads throw.
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ApplicationFailure classified) {
                return classified;
            }
            if (cause instanceof BadInputException
                    || cause instanceof DivergedException
                    || cause instanceof Attempts.ExhaustedException) {
                return permanent(printable(String.valueOf(cause.getMessage())));
            }
        }
        if (failure instanceof StoppingException) {
            // Benign, so that an orderly stop logs no warning.
            return ApplicationFailure.newBuilder()
                    .setMessage(failure.getMessage())
                    .setType("Stopped")
                    .setCategory(ApplicationErrorCategory.BENIGN)
                    .build();
        }
        return ApplicationFailure.newFailureWithCause(printable(failure.toString()), "Transient", failure);
    }

    /** Postgres refuses NUL in text, and Temporal a very long failure. */
    private static String printable(String message) {
        return message.substring(0, Math.min(message.length(), MAX_MESSAGE)).replace('\0', ' ');
    }
}
