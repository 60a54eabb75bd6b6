package io.bifocal.cli.local;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bifocal.cli.local.StackState.Member;
import io.bifocal.stack.Loopback;
import io.bifocal.stack.StackException;
import io.bifocal.stack.Tools;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Starts and stops the supervisor of a home. */
public final class LocalStack {
    private static final long LEAST_FREE_MEGABYTES = 500;
    private static final Duration POLL = Duration.ofMillis(100);

    private final Home home;

    public LocalStack(Home home) {
        this.home = home;
    }

    /** Returns the web program's address once it answers, starting the stack if it is down. */
    public URI web() throws IOException, InterruptedException {
        boolean running = StackState.read(home).filter(StackState::running).isPresent();
        return Loopback.url((running ? await(member -> member.name().equals("web")) : up())
                .ports()
                .web());
    }

    public String token() throws IOException {
        return home.secret(Home.TOKEN);
    }

    public String howToSignIn() {
        return "Sign in as admin, with the password in " + home.secretFile(Home.ADMIN_PASSWORD);
    }

    /** Stops a stack that runs older code than ours, so that new work never runs on it. */
    public void stopIfOutdated() throws IOException, InterruptedException {
        Predicate<StackState> outdated =
                state -> state.running() && !state.build().equals(Build.folder().toString());
        if (StackState.read(home).filter(outdated).isPresent()) {
            try (var _ = lock()) {
                if (StackState.read(home).filter(outdated).isPresent()) {
                    System.err.println("Restarting the local stack on the new build. Running experiments will resume.");
                    stop();
                }
            }
        }
    }

    /** Throws if the stack trains on GPUs and none of their workers is left, since new work would wait for ever. */
    public void requireTrainer() throws IOException {
        List<Member> gpus = StackState.read(home).stream()
                .flatMap(state -> state.members().stream())
                .filter(member -> member.name().startsWith("worker-" + Worker.GPU_POOL))
                .toList();
        if (!gpus.isEmpty() && gpus.stream().allMatch(Member::abandoned)) {
            throw new StackException("No GPU worker is running. %s%n%s"
                    .formatted(gpus.getFirst().failure(), StatusCommand.AFTER_STOPPING));
        }
    }

    /** Returns once every process is ready or abandoned. */
    StackState up() throws IOException, InterruptedException {
        try (var _ = lock()) {
            if (StackState.read(home)
                    .filter(state -> state.running() && state.failure() == null)
                    .isEmpty()) {
                stop();
                start();
            }
        }
        return await(_ -> true);
    }

    /** Returns once every process has ended, and says whether there was any. */
    boolean down() throws IOException, InterruptedException {
        if (StackState.read(home).isEmpty()) {
            return false;
        }
        try (var _ = lock()) {
            return stop();
        }
    }

    private FileChannel lock() throws IOException {
        var channel = FileChannel.open(home.folder("run").resolve("lock"), CREATE, WRITE);
        channel.lock();
        return channel;
    }

    private void start() throws IOException, InterruptedException {
        requireRoom();
        Stream.of("setsid", "setpriv").forEach(LocalStack::requireOnPath);
        Ports.of(home).requireFree(home);
        Tools tools = Tools.install(Build.checkout());
        Gpus gpus = Gpus.find(System.getenv(), Build.checkout());
        home.createMissingSecrets();
        System.err.println("Starting the local stack in " + home.root() + "...");
        // In a session of its own it outlives this command, its terminal and a Ctrl-C.
        var command = new ArrayList<>(List.of("setsid"));
        command.addAll(Build.java(
                "cli", Supervisor.class.getName(), List.of("-Xmx64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")));
        command.addAll(List.of(home.root().toString(), tools.prefix().toString(), gpus.libtorch()));
        command.addAll(gpus.cards());
        Process supervisor = new ProcessBuilder(command)
                .directory(home.root().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(home.log("supervisor").toFile()))
                .start();
        var id = ProcessId.of(supervisor.toHandle());
        while (StackState.read(home)
                .filter(state -> state.supervisor().equals(id))
                .isEmpty()) {
            if (supervisor.waitFor(POLL)) {
                throw stopped();
            }
        }
    }

    private StackState await(Predicate<Member> needed) throws IOException, InterruptedException {
        while (true) {
            StackState state = StackState.read(home).orElseThrow();
            List<Member> late = state.members().stream()
                    .filter(needed)
                    .filter(member -> !member.ready() && !member.abandoned())
                    .toList();
            if (state.failure() != null) {
                awaitEnd(state.supervisor());
                throw new StackException(state.failure());
            }
            if (!state.running()) {
                throw stopped();
            }
            if (late.isEmpty()) {
                return state;
            }
            for (Member member : late) {
                if (member.failure() != null) {
                    requireRoom();
                    throw new StackException(member.failure());
                }
            }
            Thread.sleep(POLL);
        }
    }

    private boolean stop() throws IOException, InterruptedException {
        Optional<StackState> state = StackState.read(home);
        if (state.isEmpty()) {
            return false;
        }
        Optional<ProcessHandle> supervisor = state.get().supervisor().find();
        supervisor.ifPresent(ProcessHandle::destroy);
        awaitEnd(state.get().supervisor());
        // If the supervisor was killed, its processes have had their signal and may still be on their way out.
        for (Member member : state.get().members()) {
            if (member.process() != null) {
                awaitEnd(member.process());
            }
        }
        return supervisor.isPresent();
    }

    /** Waits for longer than the supervisor waits for a worker, and then kills. */
    private static void awaitEnd(ProcessId process) throws InterruptedException {
        long limit = System.nanoTime() + Duration.ofMinutes(5).toNanos();
        while (process.find().isPresent()) {
            if (System.nanoTime() - limit > 0) {
                process.find().ifPresent(ProcessHandle::destroyForcibly);
            }
            Thread.sleep(POLL);
        }
    }

    private void requireRoom() throws IOException {
        long free = Files.getFileStore(home.root()).getUsableSpace() / 1_000_000;
        if (free < LEAST_FREE_MEGABYTES) {
            throw new StackException(
                    "The disk that holds %s has %d MB free, and the stack needs %d MB. Make room, or set BIFOCAL_HOME to a folder on another disk."
                            .formatted(home.root(), free, LEAST_FREE_MEGABYTES));
        }
    }

    static Optional<Path> onPath(String program, Map<String, String> environment) {
        return Stream.of(environment.getOrDefault("PATH", "").split(":"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static void requireOnPath(String program) {
        if (onPath(program, System.getenv()).isEmpty()) {
            throw new StackException(
                    program + " is not on PATH. Install it (the package is usually named util-linux).");
        }
    }

    private StackException stopped() throws IOException {
        return new StackException("The local stack stopped before it was ready. See " + home.log("supervisor"));
    }
}
