package io.bifocal.orchestrator.spec;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.YamlReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import org.snakeyaml.engine.v2.schema.Schema;

/**
 * The keys of an experiment file, in YAML or JSON, before they are given a meaning.
 *
 * @param text a file that holds these keys
 */
public record SpecFile(Map<String, @Nullable Object> keys, String text) {
    public static final int MAX_CHARACTERS = 64 * 1024;

    /** @param overrides each {@code section.key=value}; they apply in order, after the file */
    public static SpecFile read(String text, List<String> overrides) {
        if (text.length()
                        + overrides.stream()
                                .mapToLong(override -> override.length() + 1)
                                .sum()
                > MAX_CHARACTERS) {
            throw new BadInputException(
                    "An experiment file, with its overrides, may hold " + MAX_CHARACTERS + " characters at most.");
        }
        Object content = YamlReader.read(text, "The experiment file");
        if (content != null && !(content instanceof Map)) {
            throw new BadInputException("The experiment file must hold keys, such as `model: {name: ldfe}`.");
        }
        Map<String, @Nullable Object> keys = section(content, "");
        overrides.forEach(override -> apply(override, keys));

        return new SpecFile(keys, overrides.isEmpty() ? text : dump(keys, YamlReader.SCHEMA));
    }

    public WeightSource weights() {
        return WeightSource.parse(keys.get("weights"));
    }

    public static String toYaml(Map<String, ?> keys) {
        return dump(keys, new CoreSchema());
    }

    /** A copy of the keys under {@code path}. A heading with nothing under it has none. */
    static Map<String, @Nullable Object> section(@Nullable Object value, String path) {
        var keys = new LinkedHashMap<String, @Nullable Object>();
        if (value instanceof Map<?, ?> given) {
            given.forEach((key, inner) -> keys.put(key.toString(), inner));
        } else if (value != null) {
            throw new BadInputException(
                    "%s must be a section, as in `%1$s: {key: value}`, but is %s.".formatted(path, value));
        }
        return keys;
    }

    private static void apply(String override, Map<String, @Nullable Object> keys) {
        String[] parts = override.split("=", 2);
        List<String> path = List.of(parts[0].strip().split("\\.", -1));
        if (parts.length < 2 || path.contains("") || path.size() > YamlReader.MAX_DEPTH) {
            throw new BadInputException("`" + override + "` is not an override. Write it as in `training.epochs=10`.");
        }
        Map<String, @Nullable Object> section = keys;
        for (int depth = 1; depth < path.size(); depth++) {
            String key = path.get(depth - 1);
            Map<String, @Nullable Object> inner = section(section.get(key), String.join(".", path.subList(0, depth)));
            section.put(key, inner);
            section = inner;
        }
        String value = parts[1].strip();
        boolean structured = value.matches("(?s)[\\[{\"'].*");
        section.put(path.getLast(), structured ? YamlReader.read(value, "The override of " + parts[0]) : value);
    }

    private static String dump(Map<String, ?> keys, Schema schema) {
        var settings = DumpSettings.builder()
                .setSchema(schema)
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setDereferenceAliases(true)
                .build();
        return new Dump(settings).dumpToString(keys);
    }
}
