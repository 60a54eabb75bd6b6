package io.bifocal.runtime.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.DSYNC;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** NVIDIA's run-time compiler, with its results kept on disk. */
public final class Nvrtc {
    private final CFunctions nvrtc;
    private final Path cache;
    private final String version;

    /** {@code library} is NVRTC, or any library that links to it. */
    public Nvrtc(SymbolLookup library, Path cache) {
        this.cache = cache;
        nvrtc = new CFunctions(library, status -> "status " + status);
        try (var arena = Arena.ofConfined()) {
            MemorySegment minor = arena.allocate(JAVA_LONG);
            version = nvrtc.create("nvrtcVersion", minor.address()) + "." + minor.get(JAVA_LONG, 0);
        }
        loadBuiltins(library.findOrThrow("nvrtcVersion"));
    }

    /** Beside the launcher's tools if it was told where those go, and otherwise in the user's cache. */
    public static Path defaultCache() {
        String home = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        return Path.of(System.getenv().getOrDefault("BIFOCAL_CACHE", home + "/bifocal"), "kernels");
    }

    /** Machine code for a compute capability such as 90. */
    public byte[] compile(CudaSource source, int capability) {
        String text = source.text();
        List<String> options = List.of("-arch=sm_" + capability, "-std=c++17", "--use_fast_math");
        Path file = cache.resolve(UUID.nameUUIDFromBytes((version + options + text).getBytes(UTF_8)) + ".cubin");
        try {
            if (!Files.exists(file)) {
                byte[] code = compile(text, options);
                Path part = Files.createTempFile(Files.createDirectories(cache), "kernel", ".part");
                Files.move(Files.write(part, code, DSYNC), file, ATOMIC_MOVE);
            }
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot keep kernels in " + cache + ". Set BIFOCAL_CACHE to a writable folder.", e);
        }
    }

    private byte[] compile(String text, List<String> options) {
        try (var arena = Arena.ofConfined()) {
            long program =
                    nvrtc.create("nvrtcCreateProgram", arena.allocateFrom(text).address(), 0, 0, 0, 0);
            try {
                long[] pointers = options.stream()
                        .mapToLong(option -> arena.allocateFrom(option).address())
                        .toArray();
                long list = arena.allocateFrom(JAVA_LONG, pointers).address();
                if (nvrtc.attempt("nvrtcCompileProgram", program, pointers.length, list) != 0) {
                    throw new IllegalStateException("NVRTC %s could not compile a kernel with %s:\n%s"
                            .formatted(
                                    version,
                                    options,
                                    fetch("nvrtcGetProgramLog", program, arena).getString(0)));
                }
                return fetch("nvrtcGetCUBIN", program, arena).toArray(JAVA_BYTE);
            } finally {
                nvrtc.call(
                        "nvrtcDestroyProgram",
                        arena.allocateFrom(JAVA_LONG, program).address());
            }
        }
    }

    private MemorySegment fetch(String function, long program, Arena arena) {
        MemorySegment result = arena.allocate(nvrtc.query(function + "Size", program));
        nvrtc.call(function, program, result.address());
        return result;
    }

    /** NVRTC opens its built-ins by name, and does not look for them in its own folder. */
    private void loadBuiltins(MemorySegment symbol) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment info = arena.allocate(ADDRESS, 4);
            new CFunctions(Linker.nativeLinker().defaultLookup(), Integer::toString)
                    .attempt("dladdr", symbol.address(), info.address());
            Path folder = Path.of(CFunctions.string(info.get(JAVA_LONG, 0))).resolveSibling("");
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "libnvrtc-builtins.so*")) {
                files.forEach(file -> SymbolLookup.libraryLookup(file, Arena.global()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
