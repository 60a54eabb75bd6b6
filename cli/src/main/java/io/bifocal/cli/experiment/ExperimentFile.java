package io.bifocal.cli.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.bifocal.cli.api.Api;
import io.bifocal.data.BadInputException;
import io.bifocal.orchestrator.spec.SpecFile;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An experiment file with its {@code key=value} overrides.
 *
 * @param weights the file on this machine that training starts from
 */
public record ExperimentFile(
        String text, List<String> overrides, @Nullable Path weights) {

    /** Refuses what can be refused without a server: bad syntax, and a missing weights file. */
    public static ExperimentFile read(Path file, List<String> overrides) throws IOException {
        if (Files.isDirectory(file)) {
            throw new BadInputException(file + " is a folder. Give the path of an experiment file.");
        }
        String text;
        try (var stream = Files.newInputStream(file)) {
            // A character has at most 4 bytes, so whatever is cut short here is still refused as too long.
            text = new String(stream.readNBytes(4 * (SpecFile.MAX_CHARACTERS + 1)), UTF_8);
        }
        Object named = SpecFile.read(text, overrides).keys().get("weights");
        boolean overridden = SpecFile.read("", overrides).keys().containsKey("weights");
        Path folder = overridden
                ? Path.of("")
                : Objects.requireNonNull(file.toAbsolutePath().getParent());
        return new ExperimentFile(
                text, overrides, named instanceof String value ? localFile(value.strip(), folder) : null);
    }

    /** Uploads the weights, if there are any, and queues the experiment. */
    public JsonNode submit(Api api) throws IOException, InterruptedException {
        var settings = new ArrayList<>(overrides);
        if (weights != null) {
            System.err.println("Uploading " + weights + "...");
            JsonNode stored = api.post("/weights", "application/octet-stream", BodyPublishers.ofFile(weights));
            settings.add("weights=" + stored.path("weights").asString());
        }
        String query =
                settings.stream().map(setting -> "set=" + Api.encode(setting)).collect(joining("&"));
        return api.post("/experiments?" + query, "application/yaml", BodyPublishers.ofString(text));
    }

    private static @Nullable Path localFile(String value, Path folder) {
        if (value.matches("(?s)(?i:none)|(hf|model|sha256):.*|.*\\p{Cc}.*")) {
            return null;
        }
        Path file = folder.resolve(value).toAbsolutePath();
        if (Files.isRegularFile(file)) {
            return file;
        }
        if (value.startsWith("/")) {
            // It may be the server's.
            return null;
        }
        throw new BadInputException("weights names " + file + ", which is not a file.");
    }
}
