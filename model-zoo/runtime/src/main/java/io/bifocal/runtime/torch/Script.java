package io.bifocal.runtime.torch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * The text of a TorchScript module whose methods all take and return a list of tensors. It keeps its tensors itself, so
 * that few cross into Java: {@code self.bound} for its whole life, and {@code self.live} between the calls of one run.
 */
final class Script {
    private static final String HEAD = """
            class M(Module):
              __parameters__ = []
              __buffers__ = []
              training : bool
              bound : List[Tensor]
              live : Dict[str, Tensor]
            """;

    private final StringBuilder code = new StringBuilder(HEAD);

    Script(List<Method> methods) {
        var bind = new Method("bind");
        bind.line("self.bound = t");
        bind.line("self.live = annotate(Dict[str, Tensor], {})");
        code.append(bind.text());
        methods.forEach(method -> code.append(method.text()));
    }

    /** The archive that libtorch loads. The two pickles are an empty tuple, and an M with empty attributes. */
    byte[] archive() {
        var files = Map.of(
                "m/version", "3\n",
                "m/code/__torch__.py", code.toString(),
                "m/constants.pkl", "\200\2).",
                "m/data.pkl", "\200\2c__torch__\nM\n)\201}(X\10\0\0\0training\210X\5\0\0\0bound]X\4\0\0\0live}ub.");
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (var file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue().getBytes(ISO_8859_1));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
