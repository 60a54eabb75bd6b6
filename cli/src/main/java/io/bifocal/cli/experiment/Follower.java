package io.bifocal.cli.experiment;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.api.Poller;
import io.bifocal.cli.terminal.Progress;
import io.bifocal.cli.terminal.Progress.Bar;
import io.bifocal.cli.terminal.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Follows experiments to their end: a bar for each running stage, and a line for each that has ended. */
public final class Follower {
    private final Poller poller;
    private final Progress progress;
    private final Set<String> reported = new HashSet<>();
    private final Map<String, Sighting> firstSightings = new HashMap<>();

    private record Sighting(long done, Instant time) {}

    public Follower(Api api, Progress progress) {
        this.poller = new Poller(api, progress);
        this.progress = progress;
    }

    /** Returns the experiments as they ended. */
    public List<JsonNode> follow(List<JsonNode> experiments) throws IOException, InterruptedException {
        var latest = new ArrayList<>(experiments);
        int width = latest.stream()
                .mapToInt(run -> run.path("name").asString().length())
                .reduce(1, Math::max);
        while (true) {
            var bars = new ArrayList<Bar>();
            latest.forEach(experiment -> bars.addAll(report(experiment, width)));
            progress.show(bars);
            if (latest.stream().allMatch(Poller::ended)) {
                return latest;
            }
            poller.pause();
            for (int i = 0; i < latest.size(); i++) {
                if (!Poller.ended(latest.get(i))) {
                    latest.set(i, poller.get(Experiments.path(latest.get(i))));
                }
            }
        }
    }

    private List<Bar> report(JsonNode experiment, int width) {
        String format = "%-" + width + "s  %-10s";
        String name = experiment.path("name").asString();
        var bars = new ArrayList<Bar>();
        for (JsonNode stage : experiment.path("stages")) {
            String label = format.formatted(name, stage.path("name").asString());
            String key = experiment.path("id").asString() + label;
            if (Poller.ended(stage) && reported.add(key)) {
                progress.line(label + "  " + outcome(stage));
            } else if (stage.path("status").asString().equals("running")) {
                bars.add(bar(label, key, stage));
            }
        }
        if (bars.isEmpty() && !Poller.ended(experiment)) {
            // A stage that waits with an error is about to be tried again.
            String why = experiment
                    .path("stages")
                    .valueStream()
                    .map(stage -> stage.path("error").asString(""))
                    .filter(error -> !error.isEmpty())
                    .findFirst()
                    .orElse("");
            bars.add(new Bar(format.formatted(name, "waiting"), 0, 0, why));
        }
        return bars;
    }

    private Bar bar(String label, String key, JsonNode stage) {
        long done = stage.path("done").asLong(0);
        long total = stage.path("total").asLong(0);
        int attempt = stage.path("attempts").size();
        String note = attempt > 1 ? "attempt " + attempt + "  " : "";
        if (done > 0) {
            Instant now = Instant.now();
            Sighting first = firstSightings.computeIfAbsent(key + attempt, _ -> new Sighting(done, now));
            if (done > first.done() && done < total) {
                Duration each = Duration.between(first.time(), now).dividedBy(done - first.done());
                note += Text.duration(each.multipliedBy(total - done)) + " left";
            }
        }
        return new Bar(label, done, total, note);
    }

    private static String outcome(JsonNode stage) {
        return stage.path("status").asString()
                + elapsed(stage.path("startedAt"), stage.path("finishedAt"))
                        .map(time -> " in " + time)
                        .orElse("");
    }

    static Optional<String> elapsed(JsonNode start, JsonNode end) {
        return start.isString() && end.isString()
                ? Optional.of(
                        Text.duration(Duration.between(Instant.parse(start.asString()), Instant.parse(end.asString()))))
                : Optional.empty();
    }
}
