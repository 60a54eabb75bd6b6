package io.bifocal.models;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import io.bifocal.data.BadInputException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/**
 * Sets the components of configuration records from the keys that people write. Components may be numbers, booleans,
 * strings, enums, lists of those, or further records.
 */
public final class Settings {
    private Settings() {}

    /** A copy of {@code defaults} with the given keys set. {@code path} says where they stand, for error messages. */
    public static <R extends Record> R override(R defaults, Map<String, ?> given, String path) {
        RecordComponent[] components = defaults.getClass().getRecordComponents();
        List<String> names =
                Arrays.stream(components).map(RecordComponent::getName).toList();
        given.keySet().forEach(key -> requireKey(key, names, path));
        Object[] values = Arrays.stream(components)
                .map(component -> {
                    String name = component.getName();
                    Object current = read(defaults, component);
                    return given.containsKey(name)
                            ? convert(given.get(name), component.getGenericType(), current, join(path, name))
                            : current;
                })
                .toArray();
        try {
            @SuppressWarnings("unchecked")
            var type = (Class<R>) defaults.getClass();
            Class<?>[] types =
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
            var constructor = type.getDeclaredConstructor(types);
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw new BadInputException(
                    join(path, String.valueOf(e.getTargetException().getMessage())), e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The keys that {@link #override} would turn back into this record. */
    public static Map<String, Object> toMap(Record settings) {
        var keys = new LinkedHashMap<String, Object>();
        for (RecordComponent component : settings.getClass().getRecordComponents()) {
            keys.put(component.getName(), plain(read(settings, component)));
        }
        return keys;
    }

    /** Refuses a key that is not among the valid ones, naming the nearest. */
    public static void requireKey(String key, Collection<String> valid, String path) {
        if (!valid.contains(key)) {
            throw new BadInputException("%s is not a setting. Did you mean %s?"
                    .formatted(join(path, key), join(path, nearest(key, valid))));
        }
    }

    /** The choice with this name, in any letter case. */
    public static <T> T choose(@Nullable Object given, Collection<T> choices, Function<T, String> name, String path) {
        return choices.stream()
                .filter(choice -> name.apply(choice).equalsIgnoreCase(String.valueOf(given)))
                .findFirst()
                .orElseThrow(
                        () -> wrong(path, "one of " + choices.stream().map(name).collect(joining(", ")), given));
    }

    /** For a record's constructor. The message starts with the key, and {@link #override} puts the path before it. */
    public static void requireRange(String key, double value, double least, double most) {
        if (!(least <= value && value <= most)) {
            throw wrong(key, "from %s to %s".formatted(spell(least), spell(most)), spell(value));
        }
    }

    static int wholeNumber(@Nullable Object given, String path) {
        return number(given, BigDecimal::intValueExact, "a whole number", path);
    }

    private static Object convert(@Nullable Object given, Type type, Object current, String path) {
        if (type instanceof ParameterizedType list) {
            return items(given, path).stream()
                    .map(item -> convert(item, list.getActualTypeArguments()[0], current, path))
                    .toList();
        }
        var target = (Class<?>) type;
        if (target.isRecord()) {
            if (!(given instanceof Map<?, ?> keys)) {
                throw wrong(
                        path,
                        "a section with keys among " + toMap((Record) current).keySet(),
                        given);
            }
            var named = new LinkedHashMap<String, @Nullable Object>();
            keys.forEach((key, value) -> named.put(String.valueOf(key), value));
            return override((Record) current, named, path);
        } else if (target.isEnum()) {
            return choose(
                    given,
                    List.<Object>of(target.getEnumConstants()),
                    choice -> plain(choice).toString(),
                    path);
        } else if (target == int.class || target == Integer.class) {
            return wholeNumber(given, path);
        } else if (target == long.class) {
            return number(given, BigDecimal::longValueExact, "a whole number", path);
        } else if (target == double.class) {
            return number(given, BigDecimal::doubleValue, "a number", path);
        } else if (target == boolean.class) {
            return switch (String.valueOf(given).toLowerCase(Locale.ROOT)) {
                case "true", "yes", "on" -> true;
                case "false", "no", "off" -> false;
                default -> throw wrong(path, "true or false", given);
            };
        } else if (given == null || given instanceof Map || given instanceof List) {
            throw wrong(path, "text", given);
        }
        return given.toString();
    }

    /** A list may also be written as one value, as values with commas between them, or as {@code none}. */
    private static List<?> items(@Nullable Object given, String path) {
        return switch (given) {
            case null -> throw wrong(path, "a list", null);
            case List<?> list -> list;
            case String text when text.equalsIgnoreCase("none") -> List.of();
            case String text -> List.of(text.split("\\s*,\\s*", -1));
            default -> List.of(given);
        };
    }

    private static <N> N number(@Nullable Object given, Function<BigDecimal, N> exact, String kind, String path) {
        try {
            return exact.apply(new BigDecimal(String.valueOf(given).strip()));
        } catch (NumberFormatException | ArithmeticException _) {
            throw wrong(path, kind, given);
        }
    }

    private static Object plain(Object value) {
        return switch (value) {
            case Record section -> toMap(section);
            case Enum<?> choice -> choice.name().toLowerCase(Locale.ROOT);
            case List<?> list -> list.stream().map(Settings::plain).toList();
            default -> value;
        };
    }

    private static Object read(Record settings, RecordComponent component) {
        try {
            var accessor = component.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(settings);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String nearest(String key, Collection<String> valid) {
        String lower = key.toLowerCase(Locale.ROOT);
        return valid.stream()
                .min(comparingInt(
                        name -> LevenshteinDistance.getDefaultInstance().apply(lower, name.toLowerCase(Locale.ROOT))))
                .orElseThrow();
    }

    private static BadInputException wrong(String path, String expected, @Nullable Object given) {
        return new BadInputException(
                "%s must be %s, but is %s.".formatted(path, expected, given == null ? "empty" : given));
    }

    private static String spell(double value) {
        return value == (long) value ? Long.toString((long) value) : Double.toString(value);
    }

    private static String join(String path, String key) {
        return path.isEmpty() ? key : path + "." + key;
    }
}
