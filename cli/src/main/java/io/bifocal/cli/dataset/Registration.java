package io.bifocal.cli.dataset;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.api.Poller;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Progress;
import io.bifocal.cli.terminal.Progress.Bar;
import io.bifocal.cli.terminal.Text;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import tools.jackson.databind.JsonNode;

/** Makes a dataset version from a folder on this machine. */
public record Registration(Api api, Progress progress) {

    /** Returns the import that the server has queued. */
    public JsonNode start(String name, Path folder) throws IOException, InterruptedException {
        String route = "/datasets/" + Api.encode(name) + "/versions";
        if (api.local()) {
            String body = Action.toJson(Map.of("folder", folder.toRealPath().toString()));
            return api.post(route, "application/json", BodyPublishers.ofString(body));
        }
        Path archive = Files.createTempFile("bifocal-", ".zip");
        // Unlike a finally block, this also happens on Ctrl-C.
        archive.toFile().deleteOnExit();
        pack(folder, archive);
        progress.line("Uploading %s MB to %s..."
                .formatted(Text.count(Math.ceilDiv(Files.size(archive), 1_000_000)), api.page("")));
        return api.post(route, "application/zip", BodyPublishers.ofFile(archive));
    }

    /** Follows an import, and returns it once it has made its version. */
    public JsonNode await(JsonNode started) throws IOException, InterruptedException {
        var poller = new Poller(api, progress);
        String name = started.path("name").asString();
        JsonNode latest = started;
        while (!Poller.ended(latest)) {
            progress.show(List.of(new Bar(
                    name + "  import",
                    latest.path("done").asLong(0),
                    latest.path("total").asLong(0),
                    "")));
            poller.pause();
            latest = poller.get("/imports/" + Api.encode(started.path("id").asString()));
        }
        progress.show(List.of());
        if (!Poller.succeeded(latest)) {
            throw new IOException(
                    "Could not add " + name + ": " + latest.path("error").asString());
        }
        return latest;
    }

    /** Hidden files, such as a .git folder or an .env, are no part of a dataset and stay on this machine. */
    private static void pack(Path folder, Path archive) throws IOException {
        try (var zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)));
                var paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            // Images are compressed already.
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
                String name = folder.relativize(file).toString();
                if (!("/" + name).contains("/.")) {
                    zip.putNextEntry(new ZipEntry("dataset/" + name));
                    Files.copy(file, zip);
                }
            }
        }
    }
}
