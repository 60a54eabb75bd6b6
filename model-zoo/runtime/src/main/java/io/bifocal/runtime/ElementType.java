package io.bifocal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The formats in which files hold weights, by their names in safetensors. All become float32. */
public enum ElementType {
    F64(8, "DoubleStorage"),
    F32(4, "FloatStorage"),
    F16(2, "HalfStorage"),
    BF16(2, "BFloat16Storage");

    private final int bytes;
    private final String torchName;

    ElementType(int bytes, String torchName) {
        this.bytes = bytes;
        this.torchName = torchName;
    }

    /** Takes safetensors' name or PyTorch's. */
    public static ElementType named(String name) {
        return Arrays.stream(values())
                .filter(type -> type.name().equals(name) || type.torchName.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "it holds numbers as %s, and only %s are read".formatted(name, Arrays.toString(values()))));
    }

    public int bytes() {
        return bytes;
    }

    public float get(MemorySegment memory, long index) {
        return switch (this) {
            case F64 -> (float) memory.getAtIndex(JAVA_DOUBLE_UNALIGNED, index);
            case F32 -> memory.getAtIndex(JAVA_FLOAT_UNALIGNED, index);
            case F16 -> Float.float16ToFloat(memory.getAtIndex(JAVA_SHORT_UNALIGNED, index));
            case BF16 -> Float.intBitsToFloat(memory.getAtIndex(JAVA_SHORT_UNALIGNED, index) << 16);
        };
    }
}
