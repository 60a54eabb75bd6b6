package io.bifocal.cli;

import io.bifocal.cli.dataset.DatasetCommand;
import io.bifocal.cli.demo.DemoCommand;
import io.bifocal.cli.experiment.CompareCommand;
import io.bifocal.cli.experiment.DownloadCommand;
import io.bifocal.cli.experiment.ListCommand;
import io.bifocal.cli.experiment.RunCommand;
import io.bifocal.cli.experiment.ShowCommand;
import io.bifocal.cli.experiment.WaitCommand;
import io.bifocal.cli.local.BenchCommand;
import io.bifocal.cli.local.DownCommand;
import io.bifocal.cli.local.StatusCommand;
import io.bifocal.cli.local.UpCommand;
import io.bifocal.cli.model.DescribeCommand;
import io.bifocal.cli.score.ScoreCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = "bifocal",
        description = "Trains, stress-tests and ships two-sensor vision models.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            UpCommand.class,
            DownCommand.class,
            StatusCommand.class,
            DatasetCommand.class,
            DescribeCommand.class,
            RunCommand.class,
            ListCommand.class,
            ShowCommand.class,
            WaitCommand.class,
            CompareCommand.class,
            ScoreCommand.class,
            DownloadCommand.class,
            BenchCommand.class
        },
        footer = {
            "  test      Run format, lint and all tests. --peers adds the Python peers.",
            "",
            "Exit status: 0 success, 1 the work failed, 2 bad input.",
            "BIFOCAL_HOME holds the local stack's data (default: ~/.bifocal).",
            "BIFOCAL_URL and BIFOCAL_TOKEN name a remote installation to use instead."
        })
public final class Bifocal {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        var failures = new Failures();
        return new CommandLine(new Bifocal())
                // An argument that starts with @ is a name or a path like any other.
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(failures)
                .setExecutionExceptionHandler(failures);
    }
}
