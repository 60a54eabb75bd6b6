package io.bifocal.cli.dataset;

import picocli.CommandLine.Command;

@Command(
        name = "dataset",
        description = "Check, register, inspect or generate datasets.",
        subcommands = {
            CheckCommand.class,
            AddCommand.class,
            ListCommand.class,
            ShowCommand.class,
            CompareCommand.class,
            GenerateCommand.class,
            BenchCommand.class
        })
public final class DatasetCommand {}
