package io.bifocal.cli.experiment;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.api.Api;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The routes of experiments. */
public final class Experiments {
    private Experiments() {}

    /** Queues an experiment file, with {@code key=value} overrides. */
    public static JsonNode submit(Api api, Path file, List<String> overrides) throws IOException, InterruptedException {
        String query =
                overrides.stream().map(setting -> "set=" + Api.encode(setting)).collect(joining("&"));
        return api.post("/experiments?" + query, "application/yaml", BodyPublishers.ofFile(file));
    }

    /** The path of an experiment, in the API and in the console. */
    public static String path(String id) {
        return "/experiments/" + Api.encode(id);
    }

    public static String path(JsonNode experiment) {
        return path(experiment.path("id").asString());
    }
}
