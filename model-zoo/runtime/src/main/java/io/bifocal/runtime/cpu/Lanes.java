package io.bifocal.runtime.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static jdk.incubator.vector.VectorOperators.LSHL;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * Vector arithmetic. It uses only exactly rounded operations: the Vector API's own EXP and lane sums may give other
 * bits once the JIT has compiled them, which would make a resumed run differ.
 */
final class Lanes {
    static {
        // A tensor's memory has no bounds to check, and the checks cost a tenth of the scan's time.
        System.setProperty("jdk.incubator.vector.VECTOR_ACCESS_OOB_CHECK", "0");
    }

    static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    static final int LANES = SPECIES.length();
    static final int BYTES = LANES * Float.BYTES;
    static final float LOG2_E = (float) (1 / Math.log(2));

    // Constants are vectors here so that they stay in registers. The JIT would broadcast a float again at each use.
    /** Adding 1.5·2²³ rounds to a whole number, which then stands in the low bits. */
    private static final FloatVector ROUNDER = all(12_582_912f);

    /** Powers under 2⁻⁶⁰ are as good as zero, and their products would be slow subnormals. */
    private static final IntVector LEAST_ROUNDED = ROUNDER.sub(60).reinterpretAsInts();

    private static final FloatVector EXP_0 = all(1);
    private static final FloatVector EXP_1 = all(0.6931469f);
    private static final FloatVector EXP_2 = all(0.24022238f);
    private static final FloatVector EXP_3 = all(0.05550893f);
    private static final FloatVector EXP_4 = all(0.009671698f);
    private static final FloatVector EXP_5 = all(0.0013218672f);

    /** All of memory. As a constant, it costs the JIT no check of a lifetime or a type. */
    private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final VectorShuffle<Float> SWAP_1 = swap(1);
    private static final VectorShuffle<Float> SWAP_2 = swap(2);
    private static final VectorShuffle<Float> SWAP_4 = swap(4);
    private static final VectorShuffle<Float> SWAP_8 = swap(8);

    private Lanes() {}

    static FloatVector load(long address) {
        return FloatVector.fromMemorySegment(SPECIES, MEMORY, address, ORDER);
    }

    static void store(long address, FloatVector value) {
        value.intoMemorySegment(MEMORY, address, ORDER);
    }

    static float get(long address) {
        return MEMORY.get(JAVA_FLOAT_UNALIGNED, address);
    }

    static void set(long address, float value) {
        MEMORY.set(JAVA_FLOAT_UNALIGNED, address, value);
    }

    static void clear(long address, long bytes) {
        MEMORY.asSlice(address, bytes).fill((byte) 0);
    }

    static FloatVector load(float[] array, int at) {
        return FloatVector.fromArray(SPECIES, array, at);
    }

    static FloatVector all(float value) {
        return FloatVector.broadcast(SPECIES, value);
    }

    /** Adds a·b to the vector at an address. */
    static void addProduct(long address, FloatVector a, FloatVector b) {
        store(address, a.fma(b, load(address)));
    }

    /** The sum of the lanes, in every lane. */
    static FloatVector sum(FloatVector x) {
        FloatVector eight = LANES > 8 ? x.add(x.rearrange(SWAP_8)) : x;
        FloatVector four = LANES > 4 ? eight.add(eight.rearrange(SWAP_4)) : eight;
        FloatVector two = four.add(four.rearrange(SWAP_2));
        return two.add(two.rearrange(SWAP_1));
    }

    /** max(x, 0). The Vector API's own takes several instructions, to order zeros and NaNs. */
    static FloatVector positive(FloatVector x) {
        return x.reinterpretAsInts().max(0).reinterpretAsFloats();
    }

    /** 2^(a·b) for a·b ≤ 0, within 3e-7. It is exact at 0, so that a slow decay does not drift over a long sequence. */
    static FloatVector exp2(FloatVector a, FloatVector b) {
        FloatVector rounded = a.fma(b, ROUNDER);
        FloatVector f = a.fma(b, ROUNDER.sub(rounded));
        FloatVector fraction =
                f.fma(EXP_5, EXP_4).fma(f, EXP_3).fma(f, EXP_2).fma(f, EXP_1).fma(f, EXP_0);
        IntVector exponent = rounded.reinterpretAsInts().max(LEAST_ROUNDED).lanewise(LSHL, 23);
        return fraction.reinterpretAsInts().add(exponent).reinterpretAsFloats();
    }

    /** exp(−|z|), from which both the softplus and the sigmoid follow without overflow. */
    static FloatVector tail(FloatVector z) {
        return exp2(z.abs(), all(-LOG2_E));
    }

    static FloatVector sigmoid(FloatVector z, FloatVector tail) {
        return all(1).blend(tail, z.lt(0)).div(tail.add(1));
    }

    /** ln(1 + x) for 0 ≤ x ≤ 1, by the series of 2·atanh(x / (2 + x)). */
    static FloatVector log1p(FloatVector x) {
        FloatVector z = x.div(x.add(2));
        FloatVector s = z.mul(z);
        return s.fma(all(2f / 13), all(2f / 11))
                .fma(s, all(2f / 9))
                .fma(s, all(2f / 7))
                .fma(s, all(2f / 5))
                .fma(s, all(2f / 3))
                .fma(s, all(2))
                .mul(z);
    }

    private static VectorShuffle<Float> swap(int distance) {
        return VectorShuffle.fromOp(SPECIES, lane -> (lane ^ distance) % LANES);
    }
}
