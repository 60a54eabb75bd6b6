package io.bifocal.runtime.scan;

import java.util.function.IntConsumer;

/** Threads that share out independent tasks. */
public interface Team {
    int threads();

    /** Returns when tasks 0 to {@code count} − 1 have all run. */
    void run(int count, IntConsumer task);
}
