package io.bifocal.cli.local;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.bifocal.cli.local.StackState.Member;
import io.bifocal.stack.ServerProcess;
import io.bifocal.stack.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The background process that starts a home's servers and programs, restarts them, and stops them on SIGTERM. */
final class Supervisor {
    private static final ProcessId SELF = ProcessId.of(ProcessHandle.current());
    private static final long LOG_LIMIT = 20_000_000;
    /** A program may well fail once or twice because a server that it needs is restarting too. */
    private static final int FAILURES_WORTH_REPORTING = 3;

    /** For an optional step that has been ready before. One that never was gets no second try. */
    private static final int MOST_FAILURES = 6;

    private final Home home;
    private final Ports ports;
    private final List<Plan.Step> steps;
    private final Map<String, Member> members = new LinkedHashMap<>();
    private final Map<String, ServerProcess> processes = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<Boolean>> firstStarts = new ConcurrentHashMap<>();
    private @Nullable String failure;
    private volatile boolean stopping;

    Supervisor(Home home, Ports ports, List<Plan.Step> steps) {
        this.home = home;
        this.ports = ports;
        this.steps = steps;
        steps.forEach(step -> members.put(step.name(), new Member(step.name(), null, false, null)));
    }

    /** Arguments: the home, the folder of the servers' programs, that of the GPUs' libtorch, and the GPUs. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        var home = new Home(Path.of(arguments[0]));
        Ports ports = Ports.of(home);
        var gpus = new Gpus(List.of(arguments).subList(3, arguments.length), arguments[2]);
        var supervisor =
                new Supervisor(home, ports, new Plan(home, ports, new Tools(Path.of(arguments[1])), gpus).steps());
        Runtime.getRuntime().addShutdownHook(new Thread(supervisor::stop));
        supervisor.start();
        while (StackState.read(home)
                .filter(state -> state.supervisor().equals(SELF))
                .isPresent()) {
            supervisor.trimLogs();
            Thread.sleep(Duration.ofSeconds(2));
        }
        // The home was deleted, and with it the only way to find and stop these processes.
        System.exit(1);
    }

    void start() {
        publish();
        steps.forEach(step -> Thread.ofPlatform().daemon().start(() -> keepRunning(step)));
    }

    /** Stops in reverse order, so that a worker still has its servers while it writes a checkpoint. */
    void stop() {
        synchronized (this) {
            stopping = true;
        }
        // Each GPU's worker may take a minute over its checkpoint, so they all stop at once.
        try (var together = Executors.newVirtualThreadPerTaskExecutor()) {
            steps.stream().filter(Plan.Step::optional).forEach(step -> together.execute(() -> stop(step)));
        }
        steps.reversed().forEach(this::stop);
    }

    private void stop(Plan.Step step) {
        ServerProcess process = processes.get(step.name());
        if (process != null) {
            process.stop();
        }
    }

    private void keepRunning(Plan.Step step) {
        step.needs().forEach(name -> firstStart(name).join());
        int failures = 0;
        while (!stopping) {
            try {
                runOnce(step);
                failures = 0;
            } catch (IOException | RuntimeException e) {
                String why = Objects.requireNonNullElse(e.getMessage(), e.toString());
                log(why);
                failures++;
                boolean neverReady = !firstStart(step.name()).isDone();
                if (step.optional() && (neverReady || failures == MOST_FAILURES)) {
                    update(new Member(step.name(), null, false, why, true));
                    return;
                }
                if (neverReady) {
                    giveUp(why);
                    return;
                }
                update(new Member(step.name(), null, false, failures < FAILURES_WORTH_REPORTING ? null : why));
            }
            try {
                Thread.sleep(Duration.ofMillis(500L << Math.min(failures, 6)));
            } catch (InterruptedException e) {
                return;
            }
        }
    }

    private void runOnce(Plan.Step step) throws IOException {
        var server = step.server().prepare();
        ServerProcess process;
        synchronized (this) {
            if (stopping) {
                return;
            }
            process = ServerProcess.start(server, home.log(step.name()));
            processes.put(step.name(), process);
        }
        var id = ProcessId.of(process.handle());
        update(new Member(step.name(), id, false, null));
        try {
            process.awaitReady();
        } catch (RuntimeException e) {
            process.stop();
            throw e;
        }
        update(new Member(step.name(), id, true, null));
        firstStart(step.name()).complete(true);
        log(step.name() + " is ready");
        log(step.name() + " ended with status " + process.awaitExit());
    }

    /** A stack that has never been whole is better down, with one reason, than half up. */
    private void giveUp(String why) {
        synchronized (this) {
            if (stopping || failure != null) {
                return;
            }
            failure = why;
            publish();
        }
        System.exit(1);
    }

    private CompletableFuture<Boolean> firstStart(String name) {
        return firstStarts.computeIfAbsent(name, _ -> new CompletableFuture<>());
    }

    private synchronized void update(Member member) {
        if (!stopping) {
            members.put(member.name(), member);
            publish();
        }
    }

    private synchronized void publish() {
        try {
            new StackState(SELF, Build.folder().toString(), ports, List.copyOf(members.values()), failure).write(home);
        } catch (IOException e) {
            // On a full disk the processes still need looking after.
            log("could not write the state: " + e);
        }
    }

    private void trimLogs() {
        for (Plan.Step step : steps) {
            try {
                Path log = home.log(step.name());
                if (Files.exists(log) && Files.size(log) > LOG_LIMIT) {
                    // Its process holds it open, so it is copied and emptied rather than renamed.
                    Files.copy(log, log.resolveSibling(step.name() + ".old.log"), REPLACE_EXISTING);
                    Files.write(log, new byte[0]);
                }
            } catch (IOException e) {
                log("could not trim the log of " + step.name() + ": " + e);
            }
        }
    }

    private static void log(String message) {
        System.out.println(Instant.now() + " " + message);
    }
}
