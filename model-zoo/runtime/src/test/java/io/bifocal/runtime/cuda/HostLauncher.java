package io.bifocal.runtime.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the kernels' own source on the host, through a C++ compiler. Without one, the test is skipped. */
public final class HostLauncher implements Launcher {
    private final Path folder;
    private final CFunctions scheduler;
    private final Map<CudaSource, SymbolLookup> modules = new LinkedHashMap<>();

    public HostLauncher(Path folder) {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(":", -1))
                        .anyMatch(bin -> Files.isExecutable(Path.of(bin, "g++"))),
                "g++ is not on PATH");
        this.folder = folder;
        scheduler = new CFunctions(compile("host", resource("host.cpp")), Integer::toString);
    }

    @Override
    public void launch(CudaSource source, String function, Grid grid, long... arguments) {
        SymbolLookup module = modules.computeIfAbsent(
                source,
                _ -> compile(
                        "kernel" + modules.size(),
                        resource("host.h") + source.text(),
                        folder.resolve("host.so").toString()));
        try (var arena = Arena.ofConfined()) {
            long fields =
                    arena.allocateFrom(JAVA_LONG, Arrays.copyOf(arguments, 512)).address();
            scheduler.call(
                    "launch",
                    module.findOrThrow(function).address(),
                    fields,
                    grid.x(),
                    grid.y(),
                    grid.z(),
                    grid.threads());
        }
    }

    /** A misaligned access, which a GPU refuses, ends the JVM. */
    private SymbolLookup compile(String name, String text, String... libraries) {
        Path library = folder.resolve(name + ".so");
        try {
            var command = new ArrayList<>(List.of(
                    "g++ -std=c++17 -O0 -w -shared -fPIC -fno-gnu-unique -Wl,-Bsymbolic -U_FORTIFY_SOURCE -fsanitize=alignment -fsanitize-undefined-trap-on-error"
                            .split(" ", -1)));
            command.addAll(List.of(
                    "-o",
                    library.toString(),
                    Files.writeString(folder.resolve(name + ".cpp"), text).toString()));
            command.addAll(List.of(libraries));
            Process compiler =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
            assertThat(compiler.onExit().join().exitValue()).as(output).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return SymbolLookup.libraryLookup(library, Arena.global());
    }

    private static String resource(String name) {
        try (InputStream in = HostLauncher.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
