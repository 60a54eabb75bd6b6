package io.bifocal.cli.local;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.local.StackState.Member;
import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Table;
import io.bifocal.stack.Loopback;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Show the local stack's addresses and processes.")
public final class StatusCommand extends Action {

    static final String AFTER_STOPPING =
            "It will not restart until `./bifocal down` and `./bifocal up`. " + Gpus.HOW_TO_AVOID;

    record Status(
            boolean running,
            String home,
            @Nullable URI url,
            @Nullable URI mlflowUrl,
            @Nullable URI temporalUrl,
            List<Row> processes) {}

    record Row(
            String name,
            @Nullable Long pid,
            String state,
            @Nullable String reason) {
        static Row of(Member member) {
            Long pid = member.find().map(ProcessHandle::pid).orElse(null);
            String trouble = member.abandoned() ? "stopped" : "failing";
            return new Row(
                    member.name(),
                    pid,
                    member.ready() ? "ready" : member.failure() == null ? "starting" : trouble,
                    member.failure());
        }
    }

    @Override
    protected Result run() throws IOException {
        Home home = Home.fromEnvironment();
        return StackState.read(home)
                .filter(StackState::running)
                .map(state -> describe(home, state))
                .orElseGet(() -> stopped(home, "The local stack in " + home.root() + " is not running."));
    }

    static Result stopped(Home home, String text) {
        return new Result(new Status(false, home.root().toString(), null, null, null, List.of()), text);
    }

    static Result describe(Home home, StackState state) {
        Ports ports = state.ports();
        var status = new Status(
                true,
                home.root().toString(),
                Loopback.url(ports.web()),
                Loopback.url(ports.mlflow()),
                Loopback.url(ports.temporalPage()),
                state.members().stream().map(Row::of).toList());
        var table = new Table("process", "pid", "state");
        status.processes().forEach(row -> table.row(row.name(), Objects.toString(row.pid(), ""), row.state()));
        String reasons = state.members().stream()
                .filter(member -> member.failure() != null)
                .map(member -> "\n" + member.failure() + "\n" + (member.abandoned() ? AFTER_STOPPING + "\n" : ""))
                .collect(joining());
        return new Result(
                status,
                """
                %s
                Console   %s  %s
                MLflow    %s
                Temporal  %s
                Logs      %s
                """.formatted(
                                        table,
                                        status.url(),
                                        new LocalStack(home).howToSignIn(),
                                        status.mlflowUrl(),
                                        status.temporalUrl(),
                                        home.root().resolve("logs"))
                        + reasons);
    }
}
