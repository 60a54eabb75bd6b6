package io.bifocal.cli.dataset;

import picocli.CommandLine.Command;

@Command(
        name = "dataset",
        description = "Check, register or generate a dataset.",
        subcommands = {CheckCommand.class, AddCommand.class, GenerateCommand.class})
public final class DatasetCommand {}
