package io.bifocal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs {@code ./bifocal} as a user would, from a folder outside the checkout. */
record Launcher(Path directory, Map<String, String> settings) {
    static final Path CHECKOUT = Path.of(System.getProperty("bifocal.root"));

    record Outcome(int status, String out, String err) {}

    static Launcher withHome(Path directory, String home) {
        return new Launcher(directory, Map.of("BIFOCAL_HOME", home));
    }

    Path home() {
        return directory.resolve(settings.get("BIFOCAL_HOME"));
    }

    Outcome run(String... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(CHECKOUT.resolve("bifocal").toString()));
        command.addAll(List.of(arguments));
        Path out = Files.createTempFile(directory, "out", ".txt");
        Path err = Files.createTempFile(directory, "err", ".txt");
        var builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        // A developer's own installation must not receive these experiments.
        builder.environment().keySet().removeAll(List.of("BIFOCAL_URL", "BIFOCAL_TOKEN", "BIFOCAL_DATA_ROOTS"));
        // The tests need no GPU, nor the libtorch that one would have installed.
        builder.environment().put("CUDA_VISIBLE_DEVICES", "");
        builder.environment().putAll(settings);
        Process process = builder.start();
        if (!process.waitFor(Duration.ofMinutes(10))) {
            process.destroy();
            throw new AssertionError(command + " did not end:\n" + Files.readString(err));
        }
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    /** Runs a command that must succeed, and returns its document. */
    JsonNode json(String... arguments) throws IOException, InterruptedException {
        var withFlag = new ArrayList<>(List.of(arguments));
        withFlag.add("--json");
        Outcome outcome = run(withFlag.toArray(String[]::new));
        assertThat(outcome.status())
                .as("%s printed:%n%s%s", withFlag, outcome.err(), outcome.out())
                .isZero();
        return JsonMapper.shared().readTree(outcome.out());
    }

    /** The pids of the stack's ready processes, by name. */
    Map<String, Long> ready() throws IOException, InterruptedException {
        var pids = new LinkedHashMap<String, Long>();
        for (JsonNode process : json("status").path("processes")) {
            if (process.path("state").asString().equals("ready")) {
                pids.put(process.path("name").asString(), process.path("pid").asLong());
            }
        }
        return pids;
    }
}
