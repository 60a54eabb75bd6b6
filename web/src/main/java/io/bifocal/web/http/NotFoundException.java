package io.bifocal.web.http;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** The route exists, but the thing that it names does not. */
public final class NotFoundException extends ResponseStatusException {
    public NotFoundException(String kind, String name) {
        super(HttpStatus.NOT_FOUND, "There is no %s '%s'.".formatted(kind, name));
    }
}
