package io.bifocal.cli.local;

import io.bifocal.cli.terminal.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * What the supervisor last said about its processes. It may have died since.
 *
 * @param build the build that the programs run from
 * @param failure why the stack could not start
 */
record StackState(
        ProcessId supervisor,
        String build,
        Ports ports,
        List<Member> members,
        @Nullable String failure) {

    /**
     * @param failure why it keeps failing to restart
     * @param abandoned whether it will not be started again
     */
    record Member(
            String name,
            @Nullable ProcessId process,
            boolean started,
            @Nullable String failure,
            boolean abandoned) {
        Member(String name, @Nullable ProcessId process, boolean started, @Nullable String failure) {
            this(name, process, started, failure, false);
        }

        Optional<ProcessHandle> find() {
            return Optional.ofNullable(process).flatMap(ProcessId::find);
        }

        boolean ready() {
            return started && find().isPresent();
        }
    }

    /** A supervisor from another build may have written other fields. */
    private static final ObjectReader READER =
            JsonMapper.shared().readerFor(StackState.class).without(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

    static Optional<StackState> read(Home home) throws IOException {
        try {
            return Optional.of(READER.readValue(Files.readAllBytes(file(home))));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    void write(Home home) throws IOException {
        Home.write(file(home), Action.toJson(this));
    }

    boolean running() {
        return supervisor.find().isPresent();
    }

    private static Path file(Home home) {
        return home.root().resolve("run/state.json");
    }
}
