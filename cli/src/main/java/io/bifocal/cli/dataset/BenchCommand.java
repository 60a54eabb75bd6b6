package io.bifocal.cli.dataset;

import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Table;
import io.bifocal.cli.terminal.Text;
import io.bifocal.data.BadInputException;
import io.bifocal.data.image.ImageCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "bench",
        description = "Time `dataset add` on generated pairs, beside only decoding them. It uses a stack of its own.",
        showDefaultValues = true)
@SuppressWarnings("NullAway.Init")
final class BenchCommand extends Action {
    private static final int FEWEST = 100;

    /** @param seconds by the clock; for an import, from starting the command to its end */
    private record Timing(String work, int pairs, double seconds, double processorSeconds) {}

    private record Outcome(int cores, long bytes, long workerPeakBytes, List<Timing> timings) {}

    @Parameters(paramLabel = "DIR", description = "Where the pairs are generated. They stay there for the next run.")
    private Path folder;

    @Option(
            names = "--pairs",
            paramLabel = "N",
            description = "The larger dataset's size. The smaller has a tenth of it.")
    private int pairs = 30_000;

    @Option(names = "--generate-only", description = "Generate the pairs and time nothing.")
    private boolean generateOnly;

    @Override
    protected Result run() throws IOException {
        if (pairs < FEWEST) {
            throw new BadInputException("--pairs must be at least " + FEWEST + ".");
        }
        System.err.println("Generating the pairs that " + folder + " lacks...");
        Path large = BenchPairs.in(Files.createDirectories(folder), pairs);
        Path small = BenchPairs.in(folder, pairs / 10);
        if (generateOnly) {
            return new Result(
                    Map.of("folders", List.of(large.toString(), small.toString())),
                    "Generated " + large + " and " + small);
        }
        List<Path> images = images(large);
        // Both sides then read from the page cache, as far as memory goes.
        long bytes = Stream.concat(images.stream(), images(small).stream())
                .parallel()
                .mapToLong(file -> read(file).length)
                .sum();
        var timings = new ArrayList<>(List.of(decode(images)));
        try (var stack = new BenchStack(folder)) {
            stack.start();
            timings.add(add(stack, "add", large, pairs));
            timings.add(add(stack, "add again", large, pairs));
            timings.add(add(stack, "add a tenth", small, pairs / 10));
            var outcome =
                    new Outcome(Runtime.getRuntime().availableProcessors(), bytes, stack.workerPeakBytes(), timings);
            return new Result(outcome, text(outcome));
        }
    }

    private Timing decode(List<Path> images) {
        ImageCodec.decodeOnly(read(images.getFirst()));
        System.err.println("Decoding...");
        return time(
                "decode",
                pairs,
                () -> ProcessHandle.current().info().totalCpuDuration().orElseThrow(),
                () -> images.parallelStream().forEach(file -> ImageCodec.decodeOnly(read(file))));
    }

    private static Timing add(BenchStack stack, String work, Path dataset, int pairs) {
        return time(work, pairs, stack::processorTime, () -> {
            try {
                JsonNode added =
                        stack.run("dataset", "add", dataset.getFileName().toString(), dataset.toString());
                if (added.at("/version/samples").asInt() != pairs) {
                    throw new BadInputException(dataset + " is not as it was generated. Remove it.");
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Timing time(String work, int pairs, Supplier<Duration> processor, Runnable task) {
        Duration used = processor.get();
        long start = System.nanoTime();
        task.run();
        return new Timing(
                work,
                pairs,
                (System.nanoTime() - start) / 1e9,
                processor.get().minus(used).toMillis() / 1e3);
    }

    private static String text(Outcome outcome) {
        var table = new Table("WORK", "PAIRS", "SECONDS", "× DECODE", "CPU SECONDS");
        double decoding = outcome.timings().getFirst().seconds();
        outcome.timings()
                .forEach(timing -> table.row(
                        timing.work(),
                        Text.count(timing.pairs()),
                        String.format(Locale.ROOT, "%.1f", timing.seconds()),
                        Text.score(timing.seconds() / decoding),
                        String.format(Locale.ROOT, "%.1f", timing.processorSeconds())));
        return "%sGenerated images: %s MB. Cores: %d. The worker's peak memory: %s MB."
                .formatted(
                        table,
                        Text.count(outcome.bytes() / 1_000_000),
                        outcome.cores(),
                        Text.count(outcome.workerPeakBytes() / 1_000_000));
    }

    private static List<Path> images(Path dataset) throws IOException {
        try (Stream<Path> files = Files.walk(dataset)) {
            return files.filter(file -> file.toString().endsWith(".jpg")).toList();
        }
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
