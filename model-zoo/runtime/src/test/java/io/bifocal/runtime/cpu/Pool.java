package io.bifocal.runtime.cpu;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A team of Java threads. */
public record Pool(int threads) implements Team {
    @Override
    public void run(int count, IntConsumer task) {
        IntStream.range(0, count).parallel().forEach(task);
    }
}
