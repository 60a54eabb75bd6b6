package io.bifocal.runtime.scan;

import static io.bifocal.runtime.Numbers.assertClose;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random scan in random token orders, for any kernel that works on host memory. */
record ScanCase(ScanSize size, List<double[]> operands, double[] dy) {
    private static final List<String> RESULTS =
            List.of("y", "du", "dSelection", "dStepWeight", "dStepBias", "dLogDecay", "dSkip");

    /** {@code stepBias} is where the steps' biases centre: low for a long memory, high for none. */
    static ScanCase random(
            long seed, int batch, int tokens, int channels, int slots, int rank, int states, double stepBias) {
        var random = new SplittableRandom(seed);
        int[][] orders = Stream.generate(() -> {
                    var pixels =
                            new ArrayList<>(IntStream.range(0, tokens).boxed().toList());
                    Collections.shuffle(pixels, random);
                    return pixels.stream().mapToInt(Integer::intValue).toArray();
                })
                .limit(slots)
                .toArray(int[][]::new);
        var size = new ScanSize(batch, channels, rank, states, orders);
        int rows = slots * channels;
        return new ScanCase(
                size,
                List.of(
                        gaussian(random, batch * tokens * channels, 0),
                        gaussian(random, batch * tokens * slots * size.selection(), 0),
                        gaussian(random, rows * rank, 0),
                        gaussian(random, rows, stepBias),
                        gaussian(random, rows * states, 0),
                        gaussian(random, rows, 0)),
                gaussian(random, batch * tokens * channels, 0));
    }

    /** The result, then each operand's gradient. */
    List<float[]> run(ScanKernel kernel) {
        try (var arena = Arena.ofShared()) {
            var inputs = ScanOperands.of(operands.stream()
                    .map(values -> arena.allocateFrom(JAVA_FLOAT, floats(values)))
                    .toList());
            List<MemorySegment> results = Stream.concat(Stream.of(dy), operands.stream())
                    .map(like -> poisoned(arena, like.length))
                    .toList();
            MemorySegment saved = poisoned(arena, size.batch() * kernel.savedFloats(size));
            kernel.forward(size, inputs, results.getFirst(), saved);
            kernel.backward(
                    size,
                    inputs,
                    saved,
                    arena.allocateFrom(JAVA_FLOAT, floats(dy)),
                    ScanOperands.of(results.subList(1, 7)));
            return results.stream().map(result -> result.toArray(JAVA_FLOAT)).toList();
        }
    }

    void assertMatchesTheOracle(ScanKernel kernel, double tolerance) {
        var oracle = new ScalarScan(size, operands);
        var expected = new ArrayList<>(oracle.backward(dy));
        expected.addFirst(oracle.forward());
        List<float[]> actual = run(kernel);
        for (int i = 0; i < RESULTS.size(); i++) {
            assertClose(RESULTS.get(i), actual.get(i), floats(expected.get(i)), tolerance);
        }
    }

    private static MemorySegment poisoned(Arena arena, long floats) {
        return arena.allocate(JAVA_FLOAT, floats).fill((byte) -1);
    }

    private static double[] gaussian(SplittableRandom random, int count, double mean) {
        var values = new double[count];
        Arrays.setAll(values, _ -> (float) random.nextGaussian(mean, 0.7));
        return values;
    }

    private static float[] floats(double[] values) {
        var floats = new float[values.length];
        IntStream.range(0, values.length).forEach(i -> floats[i] = (float) values[i]);
        return floats;
    }
}
