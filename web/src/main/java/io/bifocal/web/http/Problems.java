package io.bifocal.web.http;

import io.bifocal.data.BadInputException;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.springframework.boot.webmvc.error.ErrorController;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.resource.NoResourceFoundException;

/** Every error, from a filter or a controller, ends here: an RFC 9457 document for the API, a page for the console. */
@Controller
@ControllerAdvice
class Problems implements ErrorController {
    @ExceptionHandler
    void badInput(BadInputException cause, HttpServletResponse response) throws IOException {
        response.sendError(400, cause.getMessage());
    }

    @ExceptionHandler
    void badParameter(MethodArgumentTypeMismatchException cause, HttpServletResponse response) throws IOException {
        response.sendError(400, "'%s' is not a valid %s.".formatted(cause.getValue(), cause.getName()));
    }

    @ExceptionHandler
    void badEncoding(InvalidParameterException cause, HttpServletResponse response) throws IOException {
        response.sendError(cause.getErrorCode(), cause.getMessage());
    }

    @ExceptionHandler(NoResourceFoundException.class)
    void noRoute(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.sendError(404, "There is nothing at %s.".formatted(request.getRequestURI()));
    }

    @RequestMapping("/error")
    Object answer(HttpServletRequest request) {
        ProblemDetail problem = problem(request);
        if (request.getAttribute(RequestDispatcher.ERROR_REQUEST_URI) instanceof String path
                && path.startsWith("/api/")) {
            problem.setInstance(URI.create(path));
            return ResponseEntity.status(problem.getStatus())
                    .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                    .body(problem);
        }
        return new ModelAndView("problem", Map.of("problem", problem), HttpStatusCode.valueOf(problem.getStatus()));
    }

    private static ProblemDetail problem(HttpServletRequest request) {
        if (request.getAttribute(RequestDispatcher.ERROR_EXCEPTION) instanceof Throwable thrown && isOutage(thrown)) {
            return ProblemDetail.forStatusAndDetail(
                    HttpStatus.SERVICE_UNAVAILABLE, "The database cannot be reached. Try again shortly.");
        }
        int status = request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer code ? code : 404;
        String detail = status == 500
                ? "The server failed. Its log has the cause."
                : Objects.toString(request.getAttribute(RequestDispatcher.ERROR_MESSAGE), "");
        return ProblemDetail.forStatusAndDetail(
                HttpStatusCode.valueOf(status),
                detail.isBlank() ? "The request cannot be answered as it was sent." : detail);
    }

    private static boolean isOutage(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause ->
                        cause instanceof DataAccessResourceFailureException || cause instanceof TransactionException);
    }
}
