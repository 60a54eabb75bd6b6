package io.bifocal.runtime.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Files of this package, joined and specialised by macros. */
public record CudaSource(String macros, List<String> files) {
    static CudaSource of(String... files) {
        return new CudaSource("", List.of(files));
    }

    static String type(boolean bfloat16) {
        return bfloat16 ? "Bfloat16" : "float";
    }

    static String literal(double value) {
        return "__uint_as_float(%#xu)".formatted(Float.floatToIntBits((float) value));
    }

    CudaSource define(String name, Object value) {
        return new CudaSource(macros + "#define " + name + " " + value + "\n", files);
    }

    public String text() {
        var text = new StringBuilder(macros).append(read("common.cuh"));
        files.forEach(file -> text.append(read(file)));
        return text.toString();
    }

    private static String read(String file) {
        try (InputStream in = requireNonNull(CudaSource.class.getResourceAsStream(file), file)) {
            return "#line 1 \"" + file + "\"\n" + new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
