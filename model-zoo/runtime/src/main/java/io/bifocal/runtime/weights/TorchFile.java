package io.bifocal.runtime.weights;

import static io.bifocal.runtime.weights.Pickled.as;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bifocal.graph.Shape;
import io.bifocal.runtime.ElementType;
import io.bifocal.runtime.StoredTensor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * What {@code torch.save} writes: a zip with one pickle, which describes the tensors, and an entry for each storage.
 */
final class TorchFile {
    /** Where training scripts keep a model, best first. YOLO's moving average is the model that it validates. */
    private static final List<String> KEYS =
            List.of("ema", "model", "state_dict", "model_state_dict", "net", "model_ema", "state_dict_ema");

    private static final List<String> MODULE_PARTS = List.of("_parameters", "_buffers", "_modules");
    private static final String PICKLE = "data.pkl";

    /** Shared or circular references can make a small pickle describe an endless tree. These end it. */
    private static final int MAX_ENTRIES = 100_000;

    private static final int MAX_NAME = 500;
    private static final int MAX_RANK = 8;

    private final ZipFile zip;
    private final String folder;
    private final Map<String, StoredTensor> tensors = new LinkedHashMap<>();
    private int entries;

    private TorchFile(ZipFile zip, String folder) {
        this.zip = zip;
        this.folder = folder;
    }

    /** The model's tensors under the names of its state dict. They can be read while the zip is open. */
    static Map<String, StoredTensor> index(ZipFile zip) throws IOException {
        ZipEntry pickle = zip.stream()
                .filter(entry -> entry.getName().endsWith("/" + PICKLE))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it is a zip, but not one that PyTorch saved"));
        var file = new TorchFile(
                zip, pickle.getName().substring(0, pickle.getName().length() - PICKLE.length()));
        file.requireLittleEndian();
        try (InputStream in = zip.getInputStream(pickle)) {
            Pickled root = as(Pickled.class, Pickle.read(in.readNBytes(Pickle.MAX_BYTES + 1)));
            for (String key : KEYS) {
                if (file.tensors.isEmpty()) {
                    file.collect("", root.entries.get(key));
                }
            }
            if (file.tensors.isEmpty()) {
                file.collect("", root);
            }
        }
        return file.tensors;
    }

    private void requireLittleEndian() throws IOException {
        ZipEntry order = zip.getEntry(folder + "byteorder");
        if (order != null) {
            try (InputStream in = zip.getInputStream(order)) {
                require(new String(in.readNBytes(6), UTF_8).equals("little"), "it is big-endian");
            }
        }
    }

    private void collect(String name, @Nullable Object value) {
        if (!(value instanceof Pickled node)) {
            return;
        }
        if (node.maker.startsWith("_rebuild_parameter")) {
            tensors.put(name, tensor(node.item(0, Pickled.class)));
        } else if (node.maker.startsWith("_rebuild_tensor")) {
            tensors.put(name, tensor(node));
        } else if (node.state instanceof Pickled attributes && attributes.entries.containsKey("_modules")) {
            MODULE_PARTS.forEach(part -> collectEntries(name, as(Pickled.class, attributes.entries.get(part))));
        } else {
            collectEntries(name, node);
        }
    }

    private void collectEntries(String name, Pickled dictionary) {
        dictionary.entries.forEach((key, value) -> {
            require(++entries <= MAX_ENTRIES, "it is over the limit of " + MAX_ENTRIES + " layers and tensors");
            require(name.length() + key.length() < MAX_NAME, "a name is over the limit of " + MAX_NAME + " characters");
            if (!key.isEmpty()) {
                collect(name.isEmpty() ? key : name + "." + key, value);
            }
        });
    }

    /** The arguments are the storage, the offset into it, the shape and the strides. */
    private StoredTensor tensor(Pickled call) {
        var shape = new Shape(numbers(call.item(2, Pickled.class)));
        return new StoredTensor(
                shape,
                () -> gather(
                        call.item(0, Pickled.class),
                        call.item(1, Long.class),
                        shape,
                        numbers(call.item(3, Pickled.class))));
    }

    /** A storage is described as "storage", its class, and the name of its entry. */
    private float[] gather(Pickled storage, long offset, Shape shape, List<Integer> strides) {
        var type = ElementType.named(storage.item(1, Pickled.class).maker);
        var values = new float[Math.toIntExact(shape.size())];
        long span = position(values.length - 1, shape, strides) + 1;
        MemorySegment memory = read(storage.item(2, String.class), offset * type.bytes(), span * type.bytes());
        for (int i = 0; i < values.length; i++) {
            values[i] = type.get(memory, position(i, shape, strides));
        }
        return values;
    }

    private MemorySegment read(String storage, long from, long length) {
        ZipEntry entry = zip.getEntry(folder + "data/" + storage);
        if (entry == null || from < 0 || from + length > entry.getSize()) {
            throw new IllegalArgumentException("a tensor lies outside its storage");
        }
        require(entry.getMethod() == ZipEntry.STORED, "it has been compressed since PyTorch saved it");
        try (InputStream in = zip.getInputStream(entry)) {
            in.skipNBytes(from);
            return MemorySegment.ofArray(in.readNBytes(Math.toIntExact(length)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long position(int element, Shape shape, List<Integer> strides) {
        long position = 0;
        for (int axis = shape.rank() - 1, rest = element; axis >= 0; axis--) {
            int length = shape.lengths().get(axis);
            position += (long) (rest % length) * strides.get(axis);
            rest /= length;
        }
        return position;
    }

    private static List<Integer> numbers(Pickled tuple) {
        require(tuple.items.size() <= MAX_RANK, "a tensor is over the limit of " + MAX_RANK + " axes");
        return tuple.items.stream().map(item -> as(Long.class, item).intValue()).toList();
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
