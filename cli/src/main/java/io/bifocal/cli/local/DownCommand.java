package io.bifocal.cli.local;

import io.bifocal.cli.terminal.Action;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "down", description = "Stop the local stack. Running experiments resume at the next start.")
public final class DownCommand extends Action {
    @Override
    protected Result run() throws IOException, InterruptedException {
        Home home = Home.fromEnvironment();
        String outcome = new LocalStack(home).down() ? " has stopped." : " was not running.";
        return StatusCommand.stopped(home, "The local stack in " + home.root() + outcome);
    }
}
