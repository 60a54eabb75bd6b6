package io.bifocal.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.springframework.http.HttpStatus;
import org.springframework.util.StreamUtils;
import org.springframework.util.unit.DataSize;
import org.springframework.web.server.ResponseStatusException;

/** Reads request bodies up to a limit. One that declares a greater length is refused unread. */
public final class Bodies {
    private static final DataSize LONGEST_TEXT = DataSize.ofKilobytes(256);

    private Bodies() {}

    /** Call this before asking for a parameter, which would consume a body that curl labelled as a form. */
    public static String text(HttpServletRequest request) throws IOException {
        var bytes = new ByteArrayOutputStream();
        copy(request, bytes, LONGEST_TEXT);
        return bytes.toString(UTF_8);
    }

    public static void copy(HttpServletRequest request, OutputStream target, DataSize limit) throws IOException {
        InputStream body = request.getInputStream();
        if (request.getContentLengthLong() > limit.toBytes()
                || StreamUtils.copyRange(body, target, 0, limit.toBytes()) > limit.toBytes()) {
            throw new ResponseStatusException(
                    HttpStatus.CONTENT_TOO_LARGE,
                    "The body is over this route's limit of %d bytes.".formatted(limit.toBytes()));
        }
    }
}
