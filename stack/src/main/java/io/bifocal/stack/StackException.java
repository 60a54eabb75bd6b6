package io.bifocal.stack;

/** A server could not be set up or started. The message is meant for the user. */
public final class StackException extends RuntimeException {
    public StackException(String message) {
        super(message);
    }

    public StackException(String message, Throwable cause) {
        super(message, cause);
    }
}
