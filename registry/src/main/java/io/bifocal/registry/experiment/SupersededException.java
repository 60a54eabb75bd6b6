package io.bifocal.registry.experiment;

/** The attempt may no longer write: a later one has begun, or the experiment has ended. */
public final class SupersededException extends RuntimeException {
    SupersededException(String message) {
        super(message);
    }
}
