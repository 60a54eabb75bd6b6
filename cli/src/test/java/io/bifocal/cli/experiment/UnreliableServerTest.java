package io.bifocal.cli.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Progress;
import io.bifocal.stack.Loopback;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Answers that a sound server does not give on demand. The whole-system test covers the real one. */
class UnreliableServerTest {
    private static final String SHA256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    private record Answer(int status, String body) {}

    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private HttpServer server;
    private Api api;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(
                new InetSocketAddress(InetAddress.ofLiteral(Loopback.HOST), 0), 0, "/api/v1", exchange -> {
                    try (exchange) {
                        Answer answer = answers.remove();
                        exchange.sendResponseHeaders(answer.status(), 0);
                        exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
                    }
                });
        server.start();
        api = Api.remote(Loopback.url(server.getAddress().getPort()) + "/", "token");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void followingOutlastsAnOutage() throws Exception {
        answers.add(new Answer(200, "{\"id\": \"1\", \"name\": \"a\", \"status\": \"running\"}"));
        answers.add(new Answer(502, "<html>Bad gateway</html>"));
        answers.add(new Answer(200, "{\"id\": \"1\", \"name\": \"a\", \"status\": \"failed\"}"));
        var printed = new ByteArrayOutputStream();

        List<JsonNode> ended = new Follower(api, new Progress(new PrintStream(printed, true, UTF_8), false))
                .follow(List.of(api.get(Experiments.path("1"))));

        assertThat(ended.getFirst().path("status").asString()).isEqualTo("failed");
        assertThat(printed.toString(UTF_8)).contains("not answering");
    }

    @Test
    void aDamagedDownloadLeavesNoFile() {
        offer("model.onnx");
        answers.add(new Answer(200, "abd"));

        assertThatThrownBy(() -> DownloadCommand.download(api, "1", folder)).hasMessageContaining("damaged");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aDownloadNeverReplacesAnotherFile() throws Exception {
        Path mine = Files.writeString(folder.resolve("model.onnx"), "mine");
        offer("model.onnx");

        assertThatThrownBy(() -> DownloadCommand.download(api, "1", folder)).hasMessageContaining("--out");
        assertThat(mine).hasContent("mine");
    }

    @Test
    void aDownloadStaysInItsFolder() {
        offer("../model.onnx");
        answers.add(new Answer(200, "abc"));

        assertThatThrownBy(() -> DownloadCommand.download(api, "1", folder.resolve("out")))
                .hasMessageContaining("outside");
        assertThat(folder).isEmptyDirectory();
    }

    private void offer(String name) {
        answers.add(new Answer(
                200, "{\"artifacts\": [{\"name\": \"%s\", \"sha256\": \"%s\"}]}".formatted(name, SHA256_OF_ABC)));
    }
}
