package io.bifocal.cli;

import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Text;
import io.bifocal.data.BadInputException;
import io.bifocal.stack.StackException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into one message and an exit status. Only a fault of our own gets a stack trace. */
final class Failures implements IParameterExceptionHandler, IExecutionExceptionHandler {

    private record Failure(int status, @Nullable String message) {}

    @Override
    public int handleParseException(ParameterException e, String[] arguments) {
        CommandLine command = e.getCommandLine();
        int status = report(new Failure(ExitCode.USAGE, e.getMessage()), command, List.of(arguments));
        if (!UnmatchedArgumentException.printSuggestions(e, command.getErr())) {
            command.usage(command.getErr());
        }
        return status;
    }

    @Override
    public int handleExecutionException(Exception e, CommandLine command, ParseResult parsed) {
        Throwable cause =
                (e instanceof UncheckedIOException || e instanceof CompletionException) && e.getCause() != null
                        ? e.getCause()
                        : e;
        Failure failure = switch (cause) {
            case BadInputException _ -> new Failure(ExitCode.USAGE, cause.getMessage());
            case NoSuchFileException file -> new Failure(ExitCode.USAGE, file.getFile() + " does not exist.");
            case AccessDeniedException file -> new Failure(ExitCode.USAGE, "Permission denied: " + file.getFile());
            case NotDirectoryException _, FileAlreadyExistsException _ ->
                new Failure(ExitCode.USAGE, cause.getMessage() + " is a file, where a folder is needed.");
            case IOException _
            when e instanceof UncheckedIOException && !cause.toString().equals(e.getMessage()) ->
                new Failure(ExitCode.SOFTWARE, e.getMessage() + ": " + cause.getMessage());
            case IOException _, StackException _ -> new Failure(ExitCode.SOFTWARE, cause.getMessage());
            default -> {
                cause.printStackTrace(command.getErr());
                yield new Failure(ExitCode.SOFTWARE, "Unexpected fault: " + cause);
            }
        };
        return report(failure, command, parsed.originalArgs());
    }

    private static int report(Failure failure, CommandLine command, List<String> arguments) {
        String message = String.valueOf(failure.message());
        command.getErr().println("bifocal: " + Text.printable(message));
        if (arguments.contains("--json")) {
            command.getOut().println(Action.toJson(Map.of("error", message)));
        }
        return failure.status();
    }
}
