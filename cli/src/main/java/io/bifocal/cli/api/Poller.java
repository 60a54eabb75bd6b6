package io.bifocal.cli.api;

import io.bifocal.cli.terminal.Progress;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Watches work on the server, and rides out a restart of it. */
public record Poller(Api api, Progress progress) {
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Whether the experiment, stage or import will change no more. */
    public static boolean ended(JsonNode work) {
        return Set.of("succeeded", "failed", "cancelled", "skipped")
                .contains(work.path("status").asString());
    }

    public static boolean succeeded(JsonNode work) {
        return work.path("status").asString().equals("succeeded");
    }

    public void pause() throws InterruptedException {
        Thread.sleep(INTERVAL);
    }

    public JsonNode get(String path) throws IOException, InterruptedException {
        Instant limit = Instant.now().plus(PATIENCE);
        for (int tries = 0; ; tries++) {
            try {
                return api.get(path);
            } catch (ApiException e) {
                if (Instant.now().isAfter(limit)) {
                    throw e;
                }
                if (tries == 0) {
                    progress.line(
                            "The server is not answering. Trying again for " + PATIENCE.toMinutes() + " minutes...");
                }
                pause();
            }
        }
    }
}
