package io.bifocal.runtime.torch;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.bifocal.runtime.Native;
import io.bifocal.runtime.cpu.Team;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs Java tasks on libtorch's own OpenMP threads. Those spin for a while after each operator, so a second pool would
 * have to share the cores with them just when a kernel begins.
 */
final class OpenMp implements Team {
    /** By the id of the thread that waits for each. */
    private final Map<Long, Runnable> jobs = new ConcurrentHashMap<>();

    private final Native parallel;
    private final MemorySegment entry;
    private final int threads;

    OpenMp(SymbolLookup libtorch, int threads) {
        this.threads = threads;
        parallel = new Native(
                libtorch, "GOMP_parallel", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_INT, JAVA_INT));
        LongConsumer join = job -> requireNonNull(jobs.get(job)).run();
        try {
            MethodHandle accept = MethodHandles.publicLookup()
                    .findVirtual(LongConsumer.class, "accept", MethodType.methodType(void.class, long.class))
                    .bindTo(join);
            entry = Linker.nativeLinker().upcallStub(accept, FunctionDescriptor.ofVoid(JAVA_LONG), Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public int threads() {
        return threads;
    }

    @Override
    public void run(int count, IntConsumer task) {
        if (count == 1) {
            task.accept(0);
            return;
        }
        var next = new AtomicInteger();
        var failure = new AtomicReference<@Nullable Throwable>();
        long job = Thread.currentThread().threadId();
        jobs.put(job, () -> {
            try {
                for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                    task.accept(i);
                }
            } catch (Throwable e) { // Anything thrown into native code would end the JVM.
                failure.compareAndSet(null, e);
            }
        });
        parallel.call(entry, job, threads, 0);
        jobs.remove(job);
        if (failure.get() != null) {
            throw new IllegalStateException("A kernel failed.", failure.get());
        }
    }
}
