package io.bifocal.cli.dataset;

import static java.util.Objects.requireNonNull;

import io.bifocal.stack.Folders;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A local stack in a new home, driven through the launcher as a user drives it. Closing it removes the home. */
final class BenchStack implements Closeable {
    private final Path home;
    private final Map<String, ProcessHandle> processes = new HashMap<>();

    /** The home is made under {@code parent}, so that the store is on the disk that the data is on. */
    BenchStack(Path parent) throws IOException {
        home = Files.createTempDirectory(parent, "home-").toAbsolutePath();
    }

    void start() throws IOException {
        for (JsonNode process : run("up").path("processes")) {
            processes.put(
                    process.path("name").asString(),
                    ProcessHandle.of(process.path("pid").asLong()).orElseThrow());
        }
    }

    JsonNode run(String... arguments) throws IOException {
        var command = new ArrayList<>(
                List.of(Path.of(System.getProperty("bifocal.root"), "bifocal").toString()));
        command.addAll(List.of(arguments));
        command.add("--json");
        var builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        builder.environment().keySet().removeAll(List.of("BIFOCAL_URL", "BIFOCAL_DATA_ROOTS"));
        builder.environment().put("BIFOCAL_HOME", home.toString());
        Process process = builder.start();
        JsonNode answer = JsonMapper.shared().readTree(process.getInputStream());
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("`bifocal " + String.join(" ", arguments) + "` failed.");
        }
        return answer;
    }

    /** The processor time that the stack's programs have used, Postgres's connections included. */
    Duration processorTime() {
        return processes.values().stream()
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** The most memory that the worker has had resident since it started. */
    long workerPeakBytes() throws IOException {
        Path status =
                Path.of("/proc/" + requireNonNull(processes.get("worker-cpu")).pid(), "status");
        String line = Files.readAllLines(status).stream()
                .filter(text -> text.startsWith("VmHWM:"))
                .findFirst()
                .orElseThrow();
        return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
    }

    @Override
    public void close() throws IOException {
        run("down");
        Folders.delete(home);
    }
}
