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
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Named float32 arrays and some text, in the safetensors format. Equal contents give equal bytes. */
public record Safetensors(Map<String, Array> arrays, Map<String, String> metadata) {
    private static final String METADATA = "__metadata__";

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
        } catch (IndexOutOfBoundsException | IllegalArgumentException | IllegalStateException | JacksonException e) {
            throw new BadInputException(file + " is damaged, or is not a safetensors file: " + e.getMessage(), e);
        }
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
        long length = file.get(JAVA_LONG_UNALIGNED, 0);
        JsonNode header =
                JsonMapper.shared().readTree(file.asSlice(Long.BYTES, length).toArray(JAVA_BYTE));
        MemorySegment data = file.asSlice(Long.BYTES + length);
        var arrays = new TreeMap<String, Array>();
        var metadata = new TreeMap<String, String>();
        header.forEachEntry((name, entry) -> {
            if (name.equals(METADATA)) {
                entry.forEachEntry((key, value) -> metadata.put(key, value.asString()));
            } else {
                arrays.put(name, array(name, entry, data));
            }
        });
        return new Safetensors(arrays, metadata);
    }

    private static Array array(String name, JsonNode entry, MemorySegment data) {
        if (!entry.required("dtype").asString().equals("F32")) {
            throw new IllegalArgumentException(name + " is not float32");
        }
        long from = entry.required("data_offsets").required(0).asLong();
        long to = entry.required("data_offsets").required(1).asLong();
        return new Array(
                new Shape(entry.required("shape")
                        .valueStream()
                        .map(JsonNode::asInt)
                        .toList()),
                data.asSlice(from, to - from).toArray(ValueLayout.JAVA_FLOAT_UNALIGNED));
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
