package io.bifocal.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A running {@link Server}. It is asked to stop when this JVM ends, however that happens. */
public final class ServerProcess {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);
    /** Long enough for a worker to finish its step and write a checkpoint. */
    private static final Duration STOP_LIMIT = Duration.ofMinutes(2);

    /** Linux sends the parent-death signal when the starting thread ends, so one lasting thread starts them all. */
    private static final ExecutorService STARTER = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("server-starter").daemon().factory());

    private final Server server;
    private final Process process;
    private final Path log;

    private ServerProcess(Server server, Process process, Path log) {
        this.server = server;
        this.process = process;
        this.log = log;
    }

    /** Starts the server, with its output appended to the log, and does not wait for it. */
    public static ServerProcess start(Server server, Path log) {
        List<String> command = Commands.join(List.of("setpriv", "--pdeathsig", server.stopSignal()), server.command());
        ProcessBuilder builder = Commands.builder(command, server.directory(), server.environment())
                .redirectOutput(Redirect.appendTo(log.toFile()));
        try {
            Process process = CompletableFuture.supplyAsync(() -> Commands.start(builder), STARTER)
                    .join();
            return new ServerProcess(server, process, log);
        } catch (CompletionException e) {
            throw e.getCause() instanceof StackException cause ? cause : e;
        }
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Returns once the server answers, and fails with the end of its log if it dies first. */
    public ServerProcess awaitReady() {
        Instant limit = Instant.now().plus(START_LIMIT);
        while (!server.ready().getAsBoolean()) {
            if (endsWithin(Duration.ofMillis(200))) {
                throw failure("stopped while starting");
            }
            if (Instant.now().isAfter(limit)) {
                throw failure("was not ready after " + START_LIMIT.toMinutes() + " minutes");
            }
        }
        return this;
    }

    /** Returns the exit status once the server has ended. */
    public int awaitExit() {
        return process.onExit().join().exitValue();
    }

    /** Asks the server to stop, waits for it, and kills it if it will not. */
    public void stop() {
        if (process.isAlive()) {
            Commands.start(
                    new ProcessBuilder("sh", "-c", "kill -s %s %d".formatted(server.stopSignal(), process.pid())));
        }
        if (!endsWithin(STOP_LIMIT)) {
            process.destroyForcibly().onExit().join();
        }
    }

    private boolean endsWithin(Duration time) {
        try {
            return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StackException("Interrupted while waiting for " + server.name() + ".", e);
        }
    }

    private StackException failure(String what) {
        return new StackException("%s %s. Its log, %s, ends:%n%s".formatted(server.name(), what, log, endOfLog()));
    }

    private String endOfLog() {
        try (var file = new RandomAccessFile(log.toFile(), "r")) {
            byte[] end = new byte[(int) Math.min(file.length(), 16_000)];
            file.seek(file.length() - end.length);
            file.readFully(end);
            // Stack frames, and the exceptions in which Spring wraps a failure, would push the cause out of view.
            List<String> lines = new String(end, UTF_8)
                    .lines()
                    .filter(line ->
                            !line.isBlank() && !line.startsWith("\t") && !line.contains("org.springframework.beans"))
                    .toList();
            return String.join("\n", lines.subList(Math.max(0, lines.size() - 6), lines.size()))
                    .indent(2)
                    .stripTrailing();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
