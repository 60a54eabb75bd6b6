package io.bifocal.registry.artifact;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Waits until what was written is on the disk. */
final class Sync {
    private static final int READ_ONLY = 0;

    private Sync() {}

    static void file(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** One call for hundreds of small files, since syncing each would cost four times the CPU time of writing it. */
    static void fileSystem(Path folder) {
        boolean synced;
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = (int) Libc.OPEN.invokeExact(arena.allocateFrom(folder.toString()), READ_ONLY);
            synced = descriptor >= 0
                    && ((int) Libc.SYNCFS.invokeExact(descriptor) | (int) Libc.CLOSE.invokeExact(descriptor)) == 0;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        if (!synced) {
            throw new UncheckedIOException(
                    new IOException("The disk that holds " + folder + " reported a failed write. It may be full."));
        }
    }

    /** Linked on first use, so that only a program that imports datasets needs native access. */
    private static final class Libc {
        static final MethodHandle OPEN = link("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
        static final MethodHandle SYNCFS = link("syncfs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
        static final MethodHandle CLOSE = link("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

        private static MethodHandle link(String name, FunctionDescriptor signature) {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
        }
    }
}
