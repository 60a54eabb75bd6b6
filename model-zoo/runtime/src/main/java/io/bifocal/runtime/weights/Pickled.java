package io.bifocal.runtime.weights;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An inert record of a Python container or object. Its parts are strings, longs and further records, in any cycle. */
final class Pickled {
    /** The class or function that would make it, without its module. Empty for the built-in containers. */
    final String maker;

    /** A sequence's elements, or the maker's arguments. */
    final List<Object> items;

    /** A dictionary's entries, of those whose key is a string. */
    final Map<String, Object> entries = new LinkedHashMap<>();

    /** An object's attributes. */
    @Nullable
    Object state;

    Pickled(String maker, List<Object> items) {
        this.maker = maker;
        this.items = items;
    }

    static Pickled named(String maker) {
        return new Pickled(maker, new ArrayList<>());
    }

    static <T> T as(Class<T> type, @Nullable Object value) {
        if (!type.isInstance(value)) {
            throw new IllegalArgumentException("its pickle has a value of the wrong kind");
        }
        return type.cast(value);
    }

    <T> T item(int index, Class<T> type) {
        return as(type, items.get(index));
    }
}
