package io.bifocal.cli.dataset;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.api.Poller;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Progress;
import io.bifocal.cli.terminal.Progress.Bar;
import io.bifocal.cli.terminal.Text;
import io.bifocal.data.BadInputException;
import io.bifocal.data.dataset.DatasetFolder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Makes a dataset version from a folder or an archive on this machine, or from an S3 prefix. */
public record Registration(Api api, Progress progress) {

    private static final Map<String, String> ARCHIVES = Map.of(
            ".zip",
            "application/zip",
            ".tar",
            "application/x-tar",
            ".tar.gz",
            "application/gzip",
            ".tgz",
            "application/gzip");

    /** Refuses a mistyped path before a stack starts. */
    static void requireSource(String source) {
        Path path = Path.of(source);
        if (Files.isRegularFile(path)) {
            typeOf(path);
        } else if (!isRemote(source) && !Files.isDirectory(path)) {
            throw new BadInputException(source + " does not exist.");
        }
    }

    /** Refuses a folder of this machine that is no dataset. Any other source passes. */
    static void requireDataset(String source, @Nullable String description) {
        Path path = Path.of(source);
        if (!Files.isDirectory(path)) {
            return;
        }
        if (description == null) {
            DatasetFolder.open(path);
        } else {
            DatasetFolder.open(path, description);
        }
    }

    /**
     * Returns the import that the server has queued.
     *
     * @param description the text of a dataset.yaml
     */
    public JsonNode start(String name, String source, @Nullable String description)
            throws IOException, InterruptedException {
        String route = "/datasets/" + Api.encode(name) + "/versions";
        Path path = Path.of(source);
        if (isRemote(source) || (api.local() && Files.isDirectory(path))) {
            var body = new HashMap<String, @Nullable String>();
            body.put("folder", isRemote(source) ? source : path.toRealPath().toString());
            body.put("description", description);
            return api.post(route, "application/json", BodyPublishers.ofString(Action.toJson(body)));
        }
        requireDataset(source, description);
        Path archive = Files.isDirectory(path) ? pack(path) : path;
        progress.line("Uploading %s MB to %s..."
                .formatted(Text.count(Math.ceilDiv(Files.size(archive), 1_000_000)), api.page("")));
        String query = description == null ? "" : "?description=" + Api.encode(description);
        return api.post(route + query, typeOf(archive), BodyPublishers.ofFile(archive));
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

    private static boolean isRemote(String source) {
        return source.startsWith("s3://");
    }

    private static String typeOf(Path archive) {
        return ARCHIVES.entrySet().stream()
                .filter(kind -> archive.toString().toLowerCase(Locale.ROOT).endsWith(kind.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        archive + " is not a folder, a .zip, a .tar or a .tar.gz. Unpack it and add its folder."));
    }

    /** Hidden files, such as a .git folder or an .env, are no part of a dataset and stay on this machine. */
    private static Path pack(Path folder) throws IOException {
        Path archive = Files.createTempFile("bifocal-", ".zip");
        // Unlike a finally block, this also happens on Ctrl-C.
        archive.toFile().deleteOnExit();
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
        return archive;
    }
}
