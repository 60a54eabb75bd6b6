package io.bifocal.runtime.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.bifocal.runtime.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/** A library whose functions take only integers and pointers, which all travel as longs, and return 0 on success. */
public final class CFunctions {
    private final SymbolLookup library;
    private final IntFunction<String> errorName;
    private final Map<String, Native> functions = new ConcurrentHashMap<>();

    public CFunctions(SymbolLookup library, IntFunction<String> errorName) {
        this.library = library;
        this.errorName = errorName;
    }

    /** The text at an address. */
    static String string(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    /** Gives the status, which means nothing for a function that has none. */
    public int attempt(String name, long... arguments) {
        Native function = functions.computeIfAbsent(
                name,
                _ -> new Native(
                        library,
                        name,
                        FunctionDescriptor.of(
                                JAVA_INT,
                                Collections.nCopies(arguments.length, JAVA_LONG).toArray(MemoryLayout[]::new))));
        return (int) function.call(Arrays.stream(arguments).boxed().toArray());
    }

    public void call(String name, long... arguments) {
        int status = attempt(name, arguments);
        if (status != 0) {
            throw new IllegalStateException(name + " failed: " + errorName.apply(status));
        }
    }

    /** For a function that answers through its first argument. */
    public long create(String name, long... arguments) {
        return answer(name, new long[0], arguments);
    }

    /** For a function that answers through its last argument. */
    public long query(String name, long... arguments) {
        return answer(name, arguments, new long[0]);
    }

    private long answer(String name, long[] before, long[] after) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(JAVA_LONG);
            LongStream first = LongStream.concat(LongStream.of(before), LongStream.of(answer.address()));
            call(name, LongStream.concat(first, LongStream.of(after)).toArray());
            return answer.get(JAVA_LONG, 0);
        }
    }
}
