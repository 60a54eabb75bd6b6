package io.bifocal.cli.local;

import io.bifocal.cli.terminal.Action;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "up", description = "Start the local stack, and return when it is ready.")
public final class UpCommand extends Action {
    @Override
    protected Result run() throws IOException, InterruptedException {
        Home home = Home.fromEnvironment();
        var stack = new LocalStack(home);
        stack.stopIfOutdated();
        StackState state = stack.up();
        Result status = StatusCommand.describe(home, state);
        return new Result(
                status.document(), status.text(), state.members().stream().noneMatch(StackState.Member::abandoned));
    }
}
