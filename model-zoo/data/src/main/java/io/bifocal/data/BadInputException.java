package io.bifocal.data;

/** A file or setting that a user supplied cannot be used. The message says why; trying again will not help. */
public class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
