package io.bifocal.runtime.weights;

import static io.bifocal.runtime.weights.Pickles.NONE;
import static io.bifocal.runtime.weights.Pickles.archive;
import static io.bifocal.runtime.weights.Pickles.buffer;
import static io.bifocal.runtime.weights.Pickles.call;
import static io.bifocal.runtime.weights.Pickles.dict;
import static io.bifocal.runtime.weights.Pickles.module;
import static io.bifocal.runtime.weights.Pickles.tensor;
import static io.bifocal.runtime.weights.Pickles.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.bifocal.data.BadInputException;
import io.bifocal.models.Model;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads small files into a model whose first convolution has two filters. */
class FormatsTest {
    private static final Model MODEL =
            Model.of(Map.of("name", "leaf-mamba", "width", 4, "depths", "1,1,1,1", "sensors", "rgb"));
    private static final String BIAS = "patch_embed.0.bias";
    private static final byte[] COUNTING = counting();

    @ParameterizedTest
    @CsvSource({
        "F64, DoubleStorage, 000000000000f83f000000000000d0bf",
        "F32, FloatStorage, 0000c03f000080be",
        "F16, HalfStorage, 003e00b4",
        "BF16, BFloat16Storage, c03f80be"
    })
    void everyPrecisionBecomesFloat32(String dtype, String storage, String hex) throws IOException {
        byte[] numbers = HexFormat.of().parseHex(hex);
        String pickle = dict(Map.of(BIAS, tensor(storage, 0, new int[] {2}, new int[] {1})));

        assertThat(values(safetensors(dtype, numbers), BIAS)).containsExactly(1.5f, -0.25f);
        assertThat(values(archive(pickle, numbers), BIAS)).containsExactly(1.5f, -0.25f);
    }

    @Test
    void viewsOfOneStorageKeepTheirOffsetsAndStrides() throws IOException {
        byte[] file = archive(
                dict(Map.of(
                        "patch_embed.0.weight",
                        tensor("FloatStorage", 5, new int[] {2, 3, 3, 3}, new int[] {27, 1, 9, 3}),
                        BIAS,
                        tensor("FloatStorage", 63, new int[] {2}, new int[] {0}))),
                COUNTING);

        assertThat(values(file, "patch_embed.0.weight"))
                .startsWith(5, 8, 11, 14, 17, 20, 23, 26, 29, 6, 9)
                .endsWith(52, 55, 58);
        assertThat(values(file, BIAS)).containsExactly(63, 63);
    }

    @ParameterizedTest
    @ValueSource(strings = {"model", "state_dict", "model_state_dict", "net", "model_ema"})
    void aStateDictIsFoundUnderTheUsualKeysAndWrappers(String key) throws IOException {
        String pickle = dict(Map.of(key, dict(Map.of("module." + BIAS, pair(3))), "ema", NONE, "optimizer", pair(9)));

        assertThat(values(archive(pickle, COUNTING), BIAS)).containsExactly(3, 4);
        assertThat(read(archive(pickle, COUNTING)).skipped()).isEmpty();
    }

    @Test
    void aModuleTreeIsReadAndItsMovingAverageIsPreferred() throws IOException {
        byte[] file = archive(dict(Map.of("model", tree(1), "ema", tree(7))), COUNTING);

        assertThat(values(file, BIAS)).containsExactly(7, 8);
        assertThat(read(file).skipped()).containsExactly("patch_embed.0.running_mean has no place in the model");
        assertThat(values(archive(tree(1), COUNTING), BIAS)).containsExactly(1, 2);
    }

    @Test
    void aCallInAPickleIsNotMade(@TempDir Path folder) throws IOException {
        Path made = folder.resolve("made");
        String pickle = dict(Map.of(BIAS, pair(3), "extra", call("os", "mkdir", text(made.toString()))));

        assertThat(values(archive(pickle, COUNTING), BIAS)).containsExactly(3, 4);
        assertThat(made).doesNotExist();
    }

    static Stream<Arguments> badFiles() {
        byte[] torch = archive(dict(Map.of(BIAS, pair(3))), COUNTING);
        byte[] safe = safetensors("F32", new byte[8]);
        String doubling = ("0}(" + text("a") + "h\0" + text("b") + "h\0uq\0").repeat(40);
        return Stream.of(
                bad("an empty file", new byte[0], "neither"),
                bad("a web page", "<!DOCTYPE html>".getBytes(ISO_8859_1), "web page"),
                bad("a legacy file", HexFormat.of().parseHex("80028a0a6cfc9c46f9206aa850192e"), "before version 1.6"),
                bad("a cut zip", Arrays.copyOf(torch, torch.length / 2), "incomplete"),
                bad("cut safetensors", Arrays.copyOf(safe, safe.length - 1), "incomplete"),
                bad("integers", safetensors("I8", new byte[2]), "holds numbers as I8"),
                bad("not a number", safetensors("F16", new byte[] {0, 0x7e, 0, 0}), "NaN in " + BIAS),
                bad("no tensors", archive(dict(Map.of()), COUNTING), "holds no tensors"),
                bad("a view past the end", archive(dict(Map.of(BIAS, pair(63))), COUNTING), "outside its storage"),
                bad("a cycle", archive("}q\0" + text("self") + "h\0s", COUNTING), "500 characters"),
                bad("a tree that doubles", archive("}q\0" + doubling, COUNTING), "100000 layers"),
                bad("many instructions", archive("N0".repeat(Pickle.MAX_INSTRUCTIONS), COUNTING), "instructions"),
                bad("a long pickle", archive(text("a".repeat(Pickle.MAX_BYTES)), COUNTING), "16 MiB"));
    }

    @ParameterizedTest
    @MethodSource("badFiles")
    void aBadFileIsRefusedWithTheReason(byte[] file, String reason) {
        assertThatThrownBy(() -> read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
    }

    @Property(tries = 1500, seed = "1")
    void aChangedByteGivesWeightsOrAClearError(
            @ForAll boolean torch, @ForAll @IntRange(max = 9999) int position, @ForAll byte value) {
        byte[] file = torch ? archive(tree(1), COUNTING) : safetensors("F32", new byte[8]);
        file[position % file.length] = value;

        Throwable thrown = catchThrowable(() -> read(file));

        assertThat(thrown).matches(e -> e == null || e instanceof BadInputException, "is none, or bad input");
    }

    private static Arguments bad(String name, byte[] file, String reason) {
        return arguments(named(name, file), reason);
    }

    private static String pair(int first) {
        return tensor("FloatStorage", first, new int[] {2}, new int[] {1});
    }

    private static String tree(int first) {
        String counter = tensor("LongStorage", 0, new int[0], new int[0]);
        String layer = module(
                Map.of("bias", pair(first), "weight", NONE),
                Map.of("running_mean", pair(0), "num_batches_tracked", counter),
                Map.of());
        return module(Map.of(), Map.of(), Map.of("patch_embed", module(Map.of(), Map.of(), Map.of("0", layer))));
    }

    private static byte[] counting() {
        ByteBuffer bytes = ByteBuffer.allocate(64 * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        IntStream.range(0, 64).forEach(bytes::putFloat);
        return bytes.array();
    }

    private static byte[] safetensors(String dtype, byte[] numbers) {
        byte[] header = "{\"%s\":{\"dtype\":\"%s\",\"shape\":[2],\"data_offsets\":[0,%d]}}"
                .formatted(BIAS, dtype, numbers.length)
                .getBytes(ISO_8859_1);
        return buffer(Long.BYTES + header.length + numbers.length)
                .putLong(header.length)
                .put(header)
                .put(numbers)
                .array();
    }

    private static float[] values(byte[] file, String name) throws IOException {
        return requireNonNull(read(file).weights().arrays().get("rgb." + name)).values();
    }

    private static WeightImport read(byte[] contents) throws IOException {
        Path file = Files.write(Files.createTempFile("weights", ""), contents);
        try {
            return WeightImport.of(file, MODEL);
        } finally {
            Files.delete(file);
        }
    }
}
