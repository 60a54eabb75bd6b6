package io.bifocal.data.layout;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A section of a YAML file, whose values are text until they are asked for as something else. */
record Keys(Map<String, Object> values) {
    static final Keys NONE = new Keys(Map.of());

    /** A key with nothing after it counts as absent. */
    static Keys of(@Nullable Object content, String subject) {
        Map<String, Object> values = new LinkedHashMap<>();
        if (content instanceof Map<?, ?> section) {
            section.forEach((key, value) -> {
                if (value != null) {
                    values.put(key.toString().strip(), value);
                }
            });
        } else if (content != null) {
            throw wrong(subject, "keys with values, as in `key: value`", content);
        }
        return new Keys(values);
    }

    static boolean isNumber(Object value) {
        return value instanceof String text && text.matches("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,3})?");
    }

    Keys requireAmong(List<String> valid) {
        for (String key : values.keySet()) {
            if (!valid.contains(key)) {
                throw new BadInputException(
                        "%s is not a key. The keys are %s.".formatted(UserFiles.quote(key), String.join(", ", valid)));
            }
        }
        return this;
    }

    /** These keys, and those of {@code base} that they do not set. */
    Keys over(Keys base) {
        Map<String, Object> merged = new LinkedHashMap<>(base.values);
        merged.putAll(values);
        return new Keys(merged);
    }

    Keys with(String key, Object value) {
        return new Keys(Map.of(key, value)).over(this);
    }

    Keys without(String... keys) {
        Map<String, Object> rest = new LinkedHashMap<>(values);
        Stream.of(keys).forEach(rest::remove);
        return new Keys(rest);
    }

    boolean has(String key) {
        return values.containsKey(key);
    }

    boolean isSection(String key) {
        return values.get(key) instanceof Map;
    }

    Keys section(String key) {
        return isNone(key) ? NONE : of(values.get(key), key);
    }

    /** Empty if the key is absent. */
    String text(String key) {
        if (values.getOrDefault(key, "") instanceof String text) {
            return text.strip();
        }
        throw wrong(key, "one value", values.get(key));
    }

    /** A list, one value or {@code none}. Lists within a list are joined, so that a matrix may be given in rows. */
    List<String> texts(String key) {
        return !has(key) || isNone(key) ? List.of() : flat(key, values.get(key)).toList();
    }

    /** Like {@link #texts}, or one value with commas between the names. */
    List<String> names(String key) {
        return values.get(key) instanceof String text && !isNone(key)
                ? Stream.of(text.split(",")).map(String::strip).toList()
                : texts(key);
    }

    /** Null if there are none. */
    @Nullable
    List<Double> numbers(String key) {
        List<String> texts = names(key);
        if (!texts.stream().allMatch(text -> isNumber(text) && Double.isFinite(Double.parseDouble(text)))) {
            throw wrong(key, "a list of numbers, with a point as the decimal mark", values.get(key));
        }
        return texts.isEmpty() ? null : texts.stream().map(Double::valueOf).toList();
    }

    int count(String key, int absent) {
        try {
            int count = has(key) ? new BigDecimal(text(key)).intValueExact() : absent;
            if (count >= 0 && count <= 1 << 29) {
                return count;
            }
        } catch (NumberFormatException | ArithmeticException _) {
            // Refused below, like a number out of range.
        }
        throw wrong(key, "a whole number from 0", values.get(key));
    }

    boolean flag(String key) {
        return List.of("true", "yes", "on").contains(choice(key, "true", "false", "yes", "no", "on", "off"));
    }

    /** In lower case; empty if the key is absent. */
    String choice(String key, String... choices) {
        String given = UserFiles.lower(text(key));
        if (has(key) && !List.of(choices).contains(given)) {
            throw wrong(key, "one of " + String.join(", ", choices), given);
        }
        return given;
    }

    static BadInputException wrong(String key, String expected, @Nullable Object given) {
        return new BadInputException(
                "%s must be %s, but is %s.".formatted(key, expected, UserFiles.quote(String.valueOf(given))));
    }

    private boolean isNone(String key) {
        return values.get(key) instanceof String text && text.equalsIgnoreCase("none");
    }

    private static Stream<String> flat(String key, @Nullable Object value) {
        return switch (value) {
            case String text -> Stream.of(text.strip());
            case List<?> list -> list.stream().flatMap(item -> flat(key, item));
            case null, default -> throw wrong(key, "a value or a list of values", value);
        };
    }
}
