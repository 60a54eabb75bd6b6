package io.bifocal.registry.mlflow;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * MLflow's REST API. Its Java client starts Python to upload a file and has no calls for model versions or datasets.
 */
final class MlflowApi {
    /** MLflow answered, and would not do it. */
    static final class RefusedException extends RuntimeException {
        private final String body;

        RefusedException(URI uri, HttpResponse<String> response) {
            super("MLflow answered " + response.statusCode() + " to " + uri.getPath() + ": " + response.body());
            this.body = response.body();
        }

        boolean alreadyExists() {
            return body.contains("RESOURCE_ALREADY_EXISTS");
        }
    }

    private static final Duration CALL_TIMEOUT = Duration.ofMinutes(1);
    /** A paper-size model is about 350 MB. */
    private static final Duration UPLOAD_TIMEOUT = Duration.ofMinutes(15);

    private final String base;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5))
            .build();

    MlflowApi(URI server) {
        base = server.toString().replaceFirst("/$", "") + "/api/2.0/";
    }

    JsonNode get(String call, String parameter, String value) {
        return send(
                request("mlflow/" + call + "?" + parameter + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8)));
    }

    JsonNode post(String call, Map<String, ?> body) {
        return send(request("mlflow/" + call)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body))));
    }

    void createIfAbsent(String call, Map<String, ?> body) {
        try {
            post(call, body);
        } catch (RefusedException e) {
            if (!e.alreadyExists()) {
                throw e;
            }
        }
    }

    void upload(String artifactPath, BodyPublisher content) {
        send(request("mlflow-artifacts/artifacts/" + artifactPath)
                .timeout(UPLOAD_TIMEOUT)
                .PUT(content));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(base + path)).timeout(CALL_TIMEOUT);
    }

    private JsonNode send(HttpRequest.Builder builder) {
        HttpRequest request = builder.build();
        try {
            HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != 200) {
                throw new RefusedException(request.uri(), response);
            }
            return JsonMapper.shared().readTree(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException("MLflow does not answer at " + base + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UncheckedIOException(new IOException(e));
        }
    }
}
