package io.bifocal.cli.experiment;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.stream.Collectors.joining;

import io.bifocal.cli.api.Api;
import io.bifocal.cli.terminal.Action;
import io.bifocal.data.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "download", description = "Save an experiment's ONNX file, weights and configuration.")
@SuppressWarnings("NullAway.Init")
public final class DownloadCommand extends Action {
    @Parameters(paramLabel = "ID", description = "The experiment.")
    private String id;

    @Option(names = "--out", paramLabel = "DIR", description = "The folder to save them in (default: this one).")
    private Path folder = Path.of("");

    record Saved(String name, String path, String sha256) {}

    @Override
    protected Result run() throws IOException, InterruptedException {
        List<Saved> files = download(Api.connect(), id, folder.toAbsolutePath().normalize());
        return new Result(
                Map.of("files", files), files.stream().map(Saved::path).collect(joining("\n")));
    }

    static List<Saved> download(Api api, String id, Path folder) throws IOException, InterruptedException {
        JsonNode experiment = api.get(Experiments.path(id));
        var files = new ArrayList<Saved>();
        for (JsonNode artifact : experiment.path("artifacts")) {
            String name = artifact.path("name").asString();
            Path file = folder.resolve(name).normalize();
            String sha256 = artifact.path("sha256").asString();
            if (!folder.equals(file.getParent())) {
                throw new IOException("The server names a file " + name + ", which would lie outside " + folder + ".");
            }
            if (Files.exists(file) && !sha256(file).equals(sha256)) {
                throw new BadInputException(
                        file + " exists and is not this experiment's. Move it, or choose another folder with --out.");
            }
            files.add(new Saved(name, file.toString(), sha256));
        }
        if (files.isEmpty()) {
            throw new BadInputException("Experiment %s has no files: its status is %s."
                    .formatted(id, experiment.path("status").asString()));
        }
        Files.createDirectories(folder);
        for (Saved file : files) {
            if (!Files.exists(Path.of(file.path()))) {
                save(api, id, file);
            }
        }
        return files;
    }

    private static void save(Api api, String id, Saved file) throws IOException, InterruptedException {
        Path part = Path.of(file.path() + ".part");
        try (InputStream body = api.download(Experiments.path(id) + "/artifacts/" + Api.encode(file.name()))) {
            Files.copy(body, part, REPLACE_EXISTING);
            if (!sha256(part).equals(file.sha256())) {
                throw new IOException(
                        file.name() + " arrived damaged: its SHA-256 is not the recorded one. Try again.");
            }
            Files.move(part, Path.of(file.path()));
        } finally {
            Files.deleteIfExists(part);
        }
    }

    private static String sha256(Path file) throws IOException {
        try (var stream = new DigestInputStream(Files.newInputStream(file), MessageDigest.getInstance("SHA-256"))) {
            stream.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(stream.getMessageDigest().digest());
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}
