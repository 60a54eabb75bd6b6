package io.bifocal.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts other programs. */
public final class Commands {
    private Commands() {}

    static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** A program with exactly this environment, no input, and both outputs in one stream. */
    static ProcessBuilder builder(List<String> command, Path directory, Map<String, String> environment) {
        var builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    static Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw new StackException(String.valueOf(e.getMessage()), e);
        }
    }

    /** Runs a program to its end and returns what it printed. */
    public static String run(ProcessBuilder builder, String failure) {
        Process process = start(builder);
        try (var stream = process.getInputStream()) {
            String output = new String(stream.readAllBytes(), UTF_8).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw new StackException((failure + "\n" + output.indent(2)).strip());
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
