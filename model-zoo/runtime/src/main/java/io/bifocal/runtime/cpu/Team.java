package io.bifocal.runtime.cpu;

import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Threads that share out independent tasks. */
public interface Team {
    int threads();

    /** Returns when tasks 0 to {@code count} − 1 have all run. */
    void run(int count, IntConsumer task);

    /** The results, in the items' order. */
    default <T, R> List<R> map(List<T> items, Function<T, R> task) {
        var results = new AtomicReferenceArray<R>(items.size());
        run(items.size(), i -> results.set(i, task.apply(items.get(i))));
        return IntStream.range(0, items.size()).mapToObj(results::get).toList();
    }
}
