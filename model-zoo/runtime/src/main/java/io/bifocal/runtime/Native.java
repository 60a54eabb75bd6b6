package io.bifocal.runtime;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** A C function. */
public final class Native {
    private static final Linker LINKER = Linker.nativeLinker();

    private final MethodHandle handle;

    public Native(SymbolLookup library, String name, FunctionDescriptor signature) {
        MethodHandle call = LINKER.downcallHandle(library.findOrThrow(name), signature);
        handle = call.asSpreader(Object[].class, call.type().parameterCount());
    }

    /** Sets a variable that a native library reads when it loads. */
    public static void setEnvironment(String name, String value) {
        try (var arena = Arena.ofConfined()) {
            new Native(LINKER.defaultLookup(), "setenv", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT))
                    .call(arena.allocateFrom(name), arena.allocateFrom(value), 1);
        }
    }

    /** Gives the system what the C library has kept for later, so that an idle process does not hold a run's memory. */
    public static void returnFreedMemory() {
        new Native(LINKER.defaultLookup(), "malloc_trim", FunctionDescriptor.of(JAVA_INT, JAVA_LONG)).call(0L);
    }

    /** The result, boxed; null if the function has none. */
    public Object call(Object... arguments) {
        try {
            return handle.invoke(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
