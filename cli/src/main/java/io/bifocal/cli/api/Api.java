package io.bifocal.cli.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bifocal.cli.local.Home;
import io.bifocal.cli.local.LocalStack;
import io.bifocal.data.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Objects;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One installation's REST API. What the server refuses as bad input is a {@link BadInputException}. */
public final class Api {
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(60);

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final String url;
    private final String token;
    private final boolean local;

    private Api(URI url, String token, boolean local) {
        this.url = url.toString().replaceAll("/+$", "");
        this.token = token;
        this.local = local;
    }

    /** The installation that BIFOCAL_URL names, or else the local stack, which is started if it is down. */
    public static Api connect() throws IOException, InterruptedException {
        if (!setting("BIFOCAL_URL").isEmpty()) {
            return remote(setting("BIFOCAL_URL"), setting("BIFOCAL_TOKEN"));
        }
        var stack = new LocalStack(Home.fromEnvironment());
        return new Api(stack.web(), stack.token(), true);
    }

    /** As {@link #connect}, but a local stack that runs older code is restarted first, and must be able to train. */
    public static Api connectForNewWork() throws IOException, InterruptedException {
        if (!setting("BIFOCAL_URL").isEmpty()) {
            return connect();
        }
        var stack = new LocalStack(Home.fromEnvironment());
        stack.stopIfOutdated();
        Api api = connect();
        stack.requireTrainer();
        return api;
    }

    public static Api remote(String url, String token) {
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%-]*)?")) {
            throw new BadInputException(
                    "BIFOCAL_URL must be an address such as https://bifocal.example.org, with no user name or query.");
        }
        if (!token.matches("\\p{Graph}+")) {
            throw new BadInputException("BIFOCAL_URL is set, so BIFOCAL_TOKEN must hold that server's API token.");
        }
        return new Api(URI.create(url), token, false);
    }

    /** Users' text as one segment of a path or one value of a query. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Whether the server sees this machine's files. */
    public boolean local() {
        return local;
    }

    /** The address of a page of the console. */
    public String page(String path) {
        return url + path;
    }

    public JsonNode get(String path) throws IOException, InterruptedException {
        return json(download(path));
    }

    /** It has no time limit, since an upload may take hours. */
    public JsonNode post(String path, String contentType, BodyPublisher body) throws IOException, InterruptedException {
        return json(send(request(path).header("Content-Type", contentType).POST(body)));
    }

    public InputStream download(String path) throws IOException, InterruptedException {
        return send(request(path).timeout(ANSWER_LIMIT));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(url + "/api/v1" + path)).header("Authorization", "Bearer " + token);
    }

    private InputStream send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<InputStream> response;
        try {
            response = client.send(request.build(), BodyHandlers.ofInputStream());
        } catch (IOException e) {
            String why = Objects.requireNonNullElse(e.getMessage(), "no connection");
            throw new ApiException("Cannot reach %s (%s). %s"
                    .formatted(url, why, local ? "See `bifocal status`." : "Check BIFOCAL_URL."));
        }
        int status = response.statusCode();
        if (status / 100 == 2) {
            return response.body();
        }
        String detail = detail(response);
        if (status == 401) {
            throw new BadInputException(url + " refused the token. "
                    + (local ? "If you changed it, run `bifocal down` first." : "Check BIFOCAL_TOKEN."));
        }
        if (status < 500 && status != 429) {
            throw new BadInputException(detail);
        }
        throw new ApiException(detail);
    }

    private String detail(HttpResponse<InputStream> response) {
        String plain = response.uri() + " answered with status " + response.statusCode() + ".";
        try {
            return json(response.body()).path("detail").asString(plain);
        } catch (IOException e) {
            return plain;
        }
    }

    private JsonNode json(InputStream body) throws IOException {
        try (body) {
            return JsonMapper.shared().readTree(body);
        } catch (JacksonException e) {
            throw new ApiException(url + " did not answer with a whole JSON document. Is it a Bifocal server?");
        }
    }

    private static String setting(String name) {
        return System.getenv().getOrDefault(name, "").strip();
    }
}
