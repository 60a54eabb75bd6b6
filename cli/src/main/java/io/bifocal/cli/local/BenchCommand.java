package io.bifocal.cli.local;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Table;
import io.bifocal.data.BadInputException;
import io.bifocal.models.Model;
import io.bifocal.stack.Commands;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs e2e/bench/bench.py, and tells it how a worker starts, so that the figures are a worker's. */
@Command(name = "bench", description = "Measure speed and memory beside PyTorch, which it installs from PyPI.")
public final class BenchCommand extends Action {
    private static final List<String> PARTS =
            List.of("checks", "scan", "training", "latency", "loader", "flatness", "experiment", "score");

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "PART",
            description = "checks, scan, training, latency, loader, flatness, experiment or score.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--device",
            paramLabel = "cpu|gpu",
            description = "Only this one. The default is the first GPU and the CPU.")
    private String device = "";

    @Option(names = "--case", paramLabel = "MODEL,PRESET,PIXELS,BATCH", description = "In place of the usual cases.")
    private List<String> cases = new ArrayList<>();

    @Option(
            names = "--scan",
            paramLabel = "BATCH,CHANNELS,SIDE,RANK,STATES",
            description = "In place of the usual scans.")
    private List<String> scans = new ArrayList<>();

    @Option(names = "--compile", description = "Also time torch.compile, which takes minutes for each case.")
    private boolean compile;

    @Override
    protected Result run() throws IOException {
        only.forEach(part -> require("--only", part, String.join("|", PARTS), "one of " + String.join(", ", PARTS)));
        require("--device", device, "cpu|gpu|", "cpu or gpu");
        scans.forEach(scan -> require("--scan", scan, "[1-9]\\d{0,3}(,[1-9]\\d{0,3}){4}", "like 1,512,80,16,16"));
        for (String one : cases) {
            require("--case", one, "[^,]+,[^,]+(,[1-9]\\d{0,3}){2}", "like ldfe,nano,320,8");
            String[] names = one.split(",", 3);
            Model.of(Map.of("name", names[0], "preset", names[1]));
        }
        var options = Map.of(
                "devices", devices(),
                "parts",
                        PARTS.stream()
                                .filter(part -> only.isEmpty() || only.contains(part))
                                .toList(),
                "cases", cases,
                "scans", scans,
                "compile", compile);
        var builder = new ProcessBuilder(
                python(), Build.checkout().resolve("e2e/bench/bench.py").toString(), toJson(options));

        builder.environment()
                .put("PYTHONPATH", Build.checkout().resolve("e2e/peers").toString());
        JsonNode report = JsonMapper.shared()
                .readTree(Commands.run(builder.redirectError(Redirect.INHERIT), "The benchmark stopped."));
        return new Result(
                report,
                text(report),
                report.path("checks")
                        .valueStream()
                        .allMatch(check -> check.path("passed").asBoolean()));
    }

    private List<Map<String, ?>> devices() throws IOException {
        Gpus gpus = device.equals("cpu") ? Gpus.NONE : Gpus.find(System.getenv(), Build.checkout());
        if (device.equals("gpu") && gpus.cards().isEmpty()) {
            throw new BadInputException(
                    "There is no GPU: nvidia-smi is not on PATH, or " + Gpus.VISIBLE + " names none.");
        }
        List<String> java = Build.java("bench", "io.bifocal.bench.Main", Worker.OPTIONS);
        return Worker.all(gpus).stream()
                .limit(2)
                .filter(worker -> device.isEmpty() || worker.pool().equals(device))
                .<Map<String, ?>>map(
                        worker -> Map.of("name", worker.pool(), "java", java, "environment", worker.environment()))
                .toList()
                .reversed();
    }

    private static String python() {
        String own = System.getenv().getOrDefault("BIFOCAL_PYTHON", "");
        var installer =
                new ProcessBuilder(Build.checkout().resolve("tools/peers").toString());
        return own.isEmpty()
                ? Commands.run(installer.redirectError(Redirect.INHERIT), "The peers are not installed.")
                : own;
    }

    private static void require(String option, String value, String pattern, String expected) {
        if (!value.matches(pattern)) {
            throw new BadInputException("%s must be %s, but is %s.".formatted(option, expected, value));
        }
    }

    private static String text(JsonNode report) {
        var text = new StringBuilder();
        report.path("devices").forEach(device -> text.append(device.asString()).append('\n'));
        var table = new Table("device", "work", "Bifocal", "ratio", "peers");
        for (JsonNode row : report.path("results")) {
            table.row(
                    row.path("device").asString(),
                    row.path("work").asString(),
                    amount(row.path("bifocal"), row),
                    String.format(Locale.ROOT, "%.2f", row.path("ratio").asDouble()),
                    row.path("peers")
                            .propertyStream()
                            .map(peer -> peer.getKey() + " " + amount(peer.getValue(), row))
                            .collect(joining(", ")));
        }
        for (JsonNode row : report.path("measures")) {
            table.row(
                    row.path("device").asString(), row.path("work").asString(), amount(row.path("value"), row), "", "");
        }
        text.append('\n').append(table).append("\nThe ratio is the first peer's figure over Bifocal's.\n");
        for (JsonNode check : report.path("checks")) {
            text.append(check.path("passed").asBoolean() ? "\nok      " : "\nFAILED  ")
                    .append(check.path("check").asString());
        }
        return text.toString();
    }

    private static String amount(JsonNode number, JsonNode row) {
        double value = number.asDouble();
        return String.format(
                Locale.ROOT,
                value < 10 ? "%.2f %s" : "%.0f %s",
                value,
                row.path("unit").asString());
    }
}
