package io.bifocal.runtime.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.bifocal.graph.Array;
import io.bifocal.runtime.Safetensors;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.assertj.core.util.Strings;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.json.JsonMapper;

/** The Python program e2e/peers/oracle, for one test class. Without an interpreter, the class's tests are skipped. */
public final class Oracle implements BeforeEachCallback, AfterAllCallback {
    private static final String PYTHON = System.getProperty("bifocal.python");
    private static final Path FOLDER = Path.of("target", "oracle").toAbsolutePath();

    private Process process;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        assumeFalse(Strings.isNullOrEmpty(PYTHON), "This needs the Python peers: run ./bifocal test --peers");
        if (process == null || !process.isAlive()) {
            // Ultralytics fetches this font unless it finds one.
            Files.write(Files.createDirectories(FOLDER.resolve("Ultralytics")).resolve("Arial.ttf"), new byte[0]);
            var builder = new ProcessBuilder(PYTHON, "-B", "-m", "oracle")
                    .directory(new File(System.getProperty("bifocal.root"), "e2e/peers"))
                    .redirectError(FOLDER.resolve("log").toFile());
            builder.environment()
                    .putAll(Map.of(
                            "YOLO_OFFLINE", "true",
                            "YOLO_AUTOINSTALL", "false",
                            "YOLO_CONFIG_DIR", FOLDER.toString(),
                            "HF_HUB_DISABLE_TELEMETRY", "1"));
            process = builder.start();
        }
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (process != null) {
            process.destroy();
        }
    }

    /** The question is a module and a function of the oracle, such as {@code twins.one_pass}. */
    public Map<String, Array> ask(String question, Map<String, Array> arrays, Map<String, ?> settings) {
        Path given = FOLDER.resolve("given");
        Path answer = FOLDER.resolve("answer");
        new Safetensors(arrays, Map.of()).write(given);
        var request = Map.of(
                "question", question, "settings", settings, "given", given.toString(), "answer", answer.toString());
        try {
            process.outputWriter(UTF_8).write(JsonMapper.shared().writeValueAsString(request) + "\n");
            process.outputWriter(UTF_8).flush();
            String reply = process.inputReader(UTF_8).readLine();
            assertThat(reply)
                    .as("Python said: %s", Files.readString(FOLDER.resolve("log")))
                    .isEqualTo("answered");
            Map<String, Array> answered = Safetensors.read(answer).arrays();
            Files.delete(answer);
            return answered;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
