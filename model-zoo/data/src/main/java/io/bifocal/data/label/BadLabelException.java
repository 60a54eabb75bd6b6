package io.bifocal.data.label;

import io.bifocal.data.BadInputException;
import io.bifocal.data.Problem;

/** A label that cannot be used, for a reason that reports count separately. */
public final class BadLabelException extends BadInputException {
    private final Problem.Kind kind;

    BadLabelException(Problem.Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Problem.Kind kind() {
        return kind;
    }
}
