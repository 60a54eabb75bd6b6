package io.bifocal.models.layers;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** One value for each sensor in use. */
public final class Streams<T> {
    private final Map<Sensor, T> values = new EnumMap<>(Sensor.class);

    private Streams() {}

    public static <T> Streams<T> of(Sensors sensors, Function<Sensor, T> value) {
        var streams = new Streams<T>();
        for (Sensor sensor : Sensor.values()) {
            if (sensors.includes(sensor)) {
                streams.values.put(sensor, value.apply(sensor));
            }
        }
        return streams;
    }

    public T get(Sensor sensor) {
        return requireNonNull(values.get(sensor));
    }

    public T rgb() {
        return get(Sensor.RGB);
    }

    public T aux() {
        return get(Sensor.AUX);
    }

    public boolean paired() {
        return values.size() == 2;
    }

    public <U> Streams<U> map(BiFunction<Sensor, T, U> function) {
        var mapped = new Streams<U>();
        values.forEach((sensor, value) -> mapped.values.put(sensor, function.apply(sensor, value)));
        return mapped;
    }

    /** Combines RGB's value with the other's, or gives the only one. */
    public T reduce(BinaryOperator<T> combine) {
        return values.values().stream().reduce(combine).orElseThrow();
    }
}
