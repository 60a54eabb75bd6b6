package io.bifocal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.bifocal.data.BadInputException;
import io.bifocal.graph.Array;
import io.bifocal.graph.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Named arrays and some text, in the safetensors format. It writes float32, and equal contents give equal bytes. */
public record Safetensors(Map<String, Array> arrays, Map<String, String> metadata) {
    private static final String METADATA = "__metadata__";
    private static final int MAX_HEADER = 16 << 20;

    public Safetensors {
        arrays = new TreeMap<>(arrays);
        metadata = new TreeMap<>(metadata);
    }

    public static Safetensors read(Path file) {
        try (var channel = FileChannel.open(file);
                var arena = Arena.ofConfined()) {
            return parse(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (IndexOutOfBoundsException | IllegalArgumentException | JacksonException e) {
            throw new BadInputException(file + " is damaged, or is not a safetensors file: " + e.getMessage(), e);
        }
    }

    /** The tensors of a file in memory, for a reader who may want only some of them. */
    public static Map<String, StoredTensor> index(MemorySegment file) {
        JsonNode header = header(file);
        MemorySegment data = file.asSlice(Long.BYTES + file.get(JAVA_LONG_UNALIGNED, 0));
        var tensors = new TreeMap<String, StoredTensor>();
        header.forEachEntry((name, entry) -> {
            if (!name.equals(METADATA)) {
                tensors.put(name, tensor(entry, data));
            }
        });
        return tensors;
    }

    public void write(Path file) {
        try (var channel = FileChannel.open(file, CREATE, WRITE, TRUNCATE_EXISTING)) {
            byte[] header = header();
            writeAll(
                    channel,
                    ByteBuffer.allocate(Long.BYTES + header.length)
                            .order(LITTLE_ENDIAN)
                            .putLong(header.length)
                            .put(header)
                            .flip());
            for (Array array : arrays.values()) {
                ByteBuffer bytes =
                        ByteBuffer.allocate(array.values().length * Float.BYTES).order(LITTLE_ENDIAN);
                bytes.asFloatBuffer().put(array.values());
                writeAll(channel, bytes);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Safetensors parse(MemorySegment file) {
        var arrays = new TreeMap<String, Array>();
        var metadata = new TreeMap<String, String>();
        index(file).forEach((name, tensor) -> arrays.put(name, tensor.read()));
        header(file).path(METADATA).forEachEntry((key, value) -> metadata.put(key, value.asString()));
        return new Safetensors(arrays, metadata);
    }

    private static JsonNode header(MemorySegment file) {
        long length = file.get(JAVA_LONG_UNALIGNED, 0);
        if (length > MAX_HEADER) {
            throw new IllegalArgumentException("its header is over the limit of %d MiB".formatted(MAX_HEADER >> 20));
        }
        return JsonMapper.shared().readTree(file.asSlice(Long.BYTES, length).toArray(JAVA_BYTE));
    }

    private static StoredTensor tensor(JsonNode entry, MemorySegment data) {
        var shape = new Shape(
                entry.required("shape").valueStream().map(JsonNode::asInt).toList());
        long from = entry.required("data_offsets").required(0).asLong();
        long to = entry.required("data_offsets").required(1).asLong();
        MemorySegment memory = data.asSlice(from, to - from);
        return new StoredTensor(
                shape, () -> decode(ElementType.named(entry.required("dtype").asString()), memory));
    }

    private static float[] decode(ElementType type, MemorySegment memory) {
        var values = new float[Math.toIntExact(memory.byteSize() / type.bytes())];
        for (int i = 0; i < values.length; i++) {
            values[i] = type.get(memory, i);
        }
        return values;
    }

    private byte[] header() {
        ObjectNode header = JsonMapper.shared().createObjectNode().putPOJO(METADATA, metadata);
        long offset = 0;
        for (var entry : arrays.entrySet()) {
            long end = offset + (long) entry.getValue().values().length * Float.BYTES;
            header.putObject(entry.getKey())
                    .put("dtype", "F32")
                    .putPOJO("shape", entry.getValue().shape().lengths())
                    .putPOJO("data_offsets", new long[] {offset, end});
            offset = end;
        }
        String json = JsonMapper.shared().writeValueAsString(header);
        // Readers that map the file want the numbers aligned.
        return (json + " ".repeat(-json.getBytes(UTF_8).length & 7)).getBytes(UTF_8);
    }

    private static void writeAll(FileChannel channel, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }
}
