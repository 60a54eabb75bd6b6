package io.bifocal.cli.terminal;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.json.JsonMapper;

/** A command. Its result is all that it prints on standard output, as text or as one JSON document. */
@SuppressWarnings("NullAway.Init")
public abstract class Action implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(names = "--json", description = "Print the result as one JSON document.")
    private boolean json;

    /** @param document anything that Jackson can write */
    public record Result(Object document, String text, boolean succeeded) {
        public Result(Object document, String text) {
            this(document, text, true);
        }
    }

    protected abstract Result run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        Result result = run();
        spec.commandLine()
                .getOut()
                .println(
                        json
                                ? toJson(result.document())
                                : Text.printable(result.text().stripTrailing()));
        return result.succeeded() ? 0 : 1;
    }

    public static String toJson(Object document) {
        return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(document);
    }
}
