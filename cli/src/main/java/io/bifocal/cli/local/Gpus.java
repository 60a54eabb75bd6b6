package io.bifocal.cli.local;

import io.bifocal.stack.Commands;
import io.bifocal.stack.StackException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The GPUs that workers are to use.
 *
 * @param cards each as CUDA_VISIBLE_DEVICES would name it
 * @param libtorch the folder of a libtorch that can drive them all; empty if there are none
 */
record Gpus(List<String> cards, String libtorch) {
    static final Gpus NONE = new Gpus(List.of(), "");
    static final String VISIBLE = "CUDA_VISIBLE_DEVICES";
    static final String HOW_TO_AVOID =
            "To use the CPU instead, set " + VISIBLE + " to nothing: " + VISIBLE + "= ./bifocal up";

    /** PyPI's wheel, for CUDA 12.6, has no code for Blackwell or later. */
    private static final double BLACKWELL = 10;

    /** Asks nvidia-smi, and installs a libtorch on first use. A driver that is there but broken is an error. */
    static Gpus find(Map<String, String> environment, Path checkout) {
        String visible = environment.get(VISIBLE);
        // CUDA reads the list up to its first entry that can name no card.
        List<String> chosen = visible == null
                ? List.of()
                : Stream.of(visible.split(",", -1))
                        .map(String::strip)
                        .takeWhile(entry -> entry.matches("\\d+|(GPU|MIG)-\\S+"))
                        .toList();
        Optional<Path> smi = LocalStack.onPath("nvidia-smi", environment);
        if (smi.isEmpty() || (visible != null && chosen.isEmpty())) {
            return NONE;
        }
        var query = new ProcessBuilder(smi.get().toString(), "--query-gpu=uuid,compute_cap", "--format=csv,noheader");
        List<String[]> rows = Commands.run(
                        query.redirectErrorStream(true), "nvidia-smi fails, so no GPU can be used. " + HOW_TO_AVOID)
                .lines()
                .filter(line -> line.matches("GPU-\\S+, \\d+\\.\\d+"))
                .map(line -> line.split(", ", 2))
                .toList();
        if (rows.isEmpty()) {
            throw new StackException("nvidia-smi lists no GPU that works. " + HOW_TO_AVOID);
        }
        boolean recent = rows.stream().anyMatch(row -> Double.parseDouble(row[1]) >= BLACKWELL);
        String own = environment.getOrDefault("PYTORCH_LIBRARY_PATH", "");
        return new Gpus(
                visible == null ? rows.stream().map(row -> row[0]).toList() : chosen,
                own.isEmpty()
                        ? install(checkout, recent ? "cu128" : "cu126")
                        : Path.of(own).toAbsolutePath().toString());
    }

    private static String install(Path checkout, String cuda) {
        return Commands.run(
                new ProcessBuilder(checkout.resolve("tools/libtorch").toString(), cuda).redirectError(Redirect.INHERIT),
                "This machine has a GPU, but no libtorch for it. docs/gpu.md says how to bring your own. "
                        + HOW_TO_AVOID);
    }
}
