package io.bifocal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bifocal.models.Settings;
import io.bifocal.runtime.torch.Libtorch;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Does one job for bench.py, given as JSON, and answers in lines of JSON. race.py tells a contender's protocol. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Job job = JsonMapper.shared().readValue(arguments[0], Job.class);
        switch (job.kind()) {
            case "settings" ->
                reply(Map.of(
                        "keys",
                        job.model().keys(),
                        "recipe",
                        Settings.toMap(job.model().recipe())));
            case "describe" -> reply(Libtorch.describe(Session.DEVICE));
            case "check" -> reply(Check.run(job));
            case "flatness" -> reply(Endurance.flatness(job));
            case "waiting" -> reply(Endurance.waiting(job));
            case "scan" -> serve(Pieces.scan(job));
            case "training" -> serve(Pieces.training(job));
            case "latency" -> serve(Pieces.latency(job));
            case "loader" -> serve(Pieces.loader(job));
            default -> throw new IllegalArgumentException("No job is called " + job.kind());
        }
        System.exit(0);
    }

    private static void serve(Map<String, Piece> pieces) {
        var errors = new LinkedHashMap<String, @Nullable Double>();
        pieces.forEach((name, piece) -> errors.put(name, piece.error()));
        reply(errors);
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
            JsonNode round = JsonMapper.shared().readTree(line);
            Piece piece = requireNonNull(pieces.get(round.path("piece").asString()));
            reply(milliseconds(piece.once(), round.path("seconds").asDouble()));
        });
    }

    private static double milliseconds(Runnable once, double seconds) {
        long start = System.nanoTime();
        int runs = 0;
        do {
            once.run();
            runs++;
        } while (System.nanoTime() - start < seconds * 1e9);
        return (System.nanoTime() - start) / 1e6 / runs;
    }

    private static void reply(Object value) {
        System.out.println(JsonMapper.shared().writeValueAsString(value));
    }
}
