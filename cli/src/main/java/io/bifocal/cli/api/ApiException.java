package io.bifocal.cli.api;

import java.io.IOException;

/** The server could not be reached, or could not serve a sound request. It may later. */
public final class ApiException extends IOException {
    ApiException(String message) {
        super(message);
    }
}
