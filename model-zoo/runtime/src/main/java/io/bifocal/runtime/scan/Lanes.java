package io.bifocal.runtime.scan;

import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Vector arithmetic for the scan. It uses only exactly rounded operations: the Vector API's own EXP and lane sums may
 * give other bits once the JIT has compiled them, which would make a resumed run differ.
 */
final class Lanes {
    static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    static final int LANES = SPECIES.length();
    static final float LOG2_E = (float) (1 / Math.log(2));

    /** Adding 1.5·2²³ rounds to a whole number, which then stands in the low bits. */
    private static final float ROUNDER = 12_582_912f;

    /** Powers under 2⁻⁶⁰ are as good as zero, and their products would be slow subnormals. */
    private static final int LEAST_ROUNDED = Float.floatToRawIntBits(ROUNDER - 60);

    private Lanes() {}

    static FloatVector load(float[] array, int at) {
        return FloatVector.fromArray(SPECIES, array, at);
    }

    static FloatVector all(float value) {
        return FloatVector.broadcast(SPECIES, value);
    }

    /** array[at…] += a·b. */
    static void addProduct(float[] array, int at, FloatVector a, FloatVector b) {
        a.fma(b, load(array, at)).intoArray(array, at);
    }

    /**
     * 2^(a·b) for a·b ≤ 0, within 3e-7. It is exact at 0, so that a slow decay does not drift over a long sequence. Its
     * latency sets the scan's speed, so the polynomial is evaluated in pairs of terms, beside the exponent.
     */
    static FloatVector exp2(FloatVector a, FloatVector b) {
        FloatVector rounded = a.fma(b, all(ROUNDER));
        FloatVector f = a.fma(b, all(ROUNDER).sub(rounded));
        FloatVector square = f.mul(f);
        // One is added last. Any earlier, and a slow decay's f² term would always round away.
        FloatVector fraction = square.fma(all(0.0013218672f), f.fma(all(0.009671698f), all(0.05550893f)))
                .fma(square, f.fma(all(0.24022238f), all(0.6931469f)))
                .fma(f, all(1));
        IntVector exponent = rounded.reinterpretAsInts().max(LEAST_ROUNDED).lanewise(LSHL, 23);
        return fraction.reinterpretAsInts().add(exponent).reinterpretAsFloats();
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
}
