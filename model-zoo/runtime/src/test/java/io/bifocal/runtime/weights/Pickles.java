package io.bifocal.runtime.weights;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes small PyTorch files. A string holds a piece of a pickle, one byte to a character. */
final class Pickles {
    static final String NONE = "N";

    private Pickles() {}

    static String text(String text) {
        return "X" + int32(text.length()) + text;
    }

    static String call(String module, String name, String... arguments) {
        return "c%s\n%s\n(%stR".formatted(module, name, String.join("", arguments));
    }

    static String dict(Map<String, String> entries) {
        return new TreeMap<>(entries)
                .entrySet().stream()
                        .map(entry -> text(entry.getKey()) + entry.getValue())
                        .collect(joining("", call("collections", "OrderedDict") + "(", "u"));
    }

    /** A view of the archive's one storage. */
    static String tensor(String type, int offset, int[] shape, int[] strides) {
        String storage = "(%sctorch\n%s\n%s%sK\0tQ".formatted(text("storage"), type, text("0"), text("cpu"));
        return call("torch._utils", "_rebuild_tensor_v2", storage, "J" + int32(offset), tuple(shape), tuple(strides));
    }

    /** An instance of a class that no reader has. */
    static String module(Map<String, String> parameters, Map<String, String> buffers, Map<String, String> children) {
        var wrapped = new HashMap<>(parameters);
        wrapped.replaceAll((_, x) -> x.equals(NONE) ? x : call("torch._utils", "_rebuild_parameter", x, "\210"));
        var state = Map.of("_parameters", dict(wrapped), "_buffers", dict(buffers), "_modules", dict(children));
        return "csome.library\nLayer\n)\201" + dict(state) + "b";
    }

    static byte[] archive(String pickle, byte[] storage) {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            store(zip, "saved/data.pkl", ("\200\2" + pickle + ".").getBytes(ISO_8859_1));
            store(zip, "saved/data/0", storage);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void store(ZipOutputStream zip, String name, byte[] contents) throws IOException {
        var checksum = new CRC32();
        checksum.update(contents);
        var entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(contents.length);
        entry.setCrc(checksum.getValue());
        zip.putNextEntry(entry);
        zip.write(contents);
    }

    private static String tuple(int[] numbers) {
        return Arrays.stream(numbers).mapToObj(n -> "J" + int32(n)).collect(joining("", "(", "t"));
    }

    private static String int32(int value) {
        return new String(buffer(4).putInt(value).array(), ISO_8859_1);
    }
}
