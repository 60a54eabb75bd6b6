package io.bifocal.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.fixture.Services;
import io.bifocal.stack.Database;
import io.bifocal.stack.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The web program on a port, a database and folders of its own, with real Postgres and Temporal, and no worker. */
public final class Site implements AutoCloseable {
    public static final String TOKEN = "a-token-for-the-tests";
    public static final String PASSWORD = "a-password-for-the-tests";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static Site shared;

    public final Path data;
    public final Path uploads;
    public final URI url = Loopback.url(Loopback.freePort());

    private final Map<String, Object> settings = new HashMap<>();
    private ConfigurableApplicationContext program;

    Site() {
        Database database = Services.newDatabase();
        Path root = temporaryFolder();
        data = root.resolve("data");
        uploads = data.resolve("uploads");
        settings.putAll(Map.of(
                "bifocal.database.url", database.jdbcUrl(),
                "bifocal.database.user", database.user(),
                "bifocal.database.password", database.password(),
                "bifocal.temporal.address", Services.temporal(),
                "bifocal.artifacts", root.resolve("artifacts").toString(),
                "bifocal.data.roots", data.toString(),
                "BIFOCAL_UPLOADS", uploads.toString(),
                "BIFOCAL_WEB_PORT", url.getPort(),
                "BIFOCAL_API_TOKEN", TOKEN,
                "BIFOCAL_ADMIN_PASSWORD", PASSWORD));
    }

    /** For tests that can put up with each other's data. It ends with the JVM. */
    public static synchronized Site shared() {
        if (shared == null) {
            shared = new Site().start();
        }
        return shared;
    }

    Site with(String setting, Object value) {
        settings.put(setting, value);
        return this;
    }

    Site start() {
        program = new SpringApplicationBuilder(WebApplication.class)
                .run(settings.entrySet().stream().map(setting -> "--" + setting).toArray(String[]::new));
        return this;
    }

    @Override
    public void close() {
        program.close();
    }

    public <T> T bean(Class<T> type) {
        return program.getBean(type);
    }

    public HttpRequest.Builder anonymous(String path) {
        return HttpRequest.newBuilder(url.resolve(path));
    }

    public HttpRequest.Builder api(String path) {
        return anonymous("/api/v1" + path).header("Authorization", "Bearer " + TOKEN);
    }

    public Answer get(String path) {
        return send(api(path));
    }

    public Answer post(String path, String type, byte[] body) {
        return send(api(path).header("Content-Type", type).POST(BodyPublishers.ofByteArray(body)));
    }

    public static Answer send(HttpRequest.Builder request) {
        return new Answer(
                HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join());
    }

    public record Answer(HttpResponse<String> response) {
        public int status() {
            return response.statusCode();
        }

        public String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }

        public JsonNode json() {
            return JsonMapper.shared().readTree(response.body());
        }

        public String text(String pointer) {
            return json().requiredAt(pointer).asString();
        }

        public void isProblem(int status, String cause) {
            assertThat(status()).as(response.body()).isEqualTo(status);
            assertThat(header("Content-Type")).startsWith("application/problem+json");
            assertThat(text("/status")).isEqualTo(String.valueOf(status));
            assertThat(text("/detail")).contains(cause);
        }
    }

    private static Path temporaryFolder() {
        try {
            Path folder = Files.createTempDirectory("bifocal-web").toRealPath();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileSystemUtils.deleteRecursively(folder.toFile())));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
