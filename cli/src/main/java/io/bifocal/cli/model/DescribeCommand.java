package io.bifocal.cli.model;

import static java.util.stream.Collectors.joining;

import io.bifocal.cli.terminal.Action;
import io.bifocal.cli.terminal.Table;
import io.bifocal.cli.terminal.Text;
import io.bifocal.models.Description;
import io.bifocal.models.Model;
import io.bifocal.orchestrator.spec.SpecFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        description = "Show a model's layers, parameters and multiply-accumulates. Needs no server.")
@SuppressWarnings("NullAway.Init")
public final class DescribeCommand extends Action {
    @Parameters(paramLabel = "MODEL", description = "A model's name, such as ldfe or leaf-mamba.")
    private String name;

    @Option(
            names = "--set",
            paramLabel = "key=value",
            description = "Set a key of the model section, such as preset=nano.")
    private List<String> overrides = new ArrayList<>();

    @Option(
            names = "--image-size",
            paramLabel = "PIXELS",
            description = "The side of the input (default: the preset's).")
    private @Nullable Integer imageSize;

    record Document(
            Map<String, Object> model, int imageSize, long parameters, long macs, List<Description.Layer> layers) {}

    @Override
    protected Result run() {
        var keys = new HashMap<>(SpecFile.read("", overrides).keys());
        keys.putIfAbsent("name", name);
        Model model = Model.of(keys);
        int side = imageSize == null ? model.recipe().imageSize() : imageSize;
        Description description = model.describe(side);

        var table = new Table("layer", "parameters", "MACs");
        description
                .layers()
                .forEach(layer -> table.row(layer.name(), Text.count(layer.parameters()), Text.count(layer.macs())));
        table.row("total", Text.count(description.parameters()), Text.count(description.macs()));
        String settings = model.keys().entrySet().stream()
                .map(key -> key.getKey() + ": " + key.getValue())
                .collect(joining("\n"));
        return new Result(
                new Document(model.keys(), side, description.parameters(), description.macs(), description.layers()),
                "%s\n\n%s\nMACs are for one pair of %d x %3$d images.".formatted(settings, table, side));
    }
}
