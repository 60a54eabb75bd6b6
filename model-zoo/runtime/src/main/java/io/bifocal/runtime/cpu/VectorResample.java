package io.bifocal.runtime.cpu;

import static io.bifocal.runtime.cpu.Lanes.BYTES;
import static io.bifocal.runtime.cpu.Lanes.all;
import static io.bifocal.runtime.cpu.Lanes.load;
import static io.bifocal.runtime.cpu.Lanes.store;

import io.bifocal.graph.Array;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.kernel.Buffer;
import io.bifocal.runtime.kernel.Kernel;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;

/** A resampling that skips its matrix's zeros, which in a filter or a resizing are nearly all of it. */
final class VectorResample implements Kernel {
    private static final Loop<Part> BLEND = new Loop<>(Part::blend);

    private final Team team;
    private final Tensor map;
    private final Taps[] forward;
    private final Taps[] backward;

    /** The floats at one position of the axis. */
    private final int inner;

    VectorResample(Team team, Tensor map, int axis, Array matrix) {
        this.team = team;
        this.map = map;
        inner = Math.toIntExact(map.shape().slice(axis + 1, map.shape().rank()).size());
        int rows = matrix.shape().get(0);
        int columns = matrix.shape().get(1);
        forward = IntStream.range(0, rows)
                .mapToObj(i -> taps(columns, j -> matrix.values()[i * columns + j]))
                .toArray(Taps[]::new);
        backward = IntStream.range(0, columns)
                .mapToObj(j -> taps(rows, i -> matrix.values()[i * columns + j]))
                .toArray(Taps[]::new);
    }

    @Override
    public List<Tensor> operands() {
        return List.of(map);
    }

    @Override
    public void forward(List<Buffer> in, Buffer saved, Buffer y) {
        run(forward, in.getFirst(), backward.length, y);
    }

    @Override
    public void backward(List<Buffer> in, Buffer saved, Buffer dy, List<Buffer> gradients) {
        run(backward, dy, forward.length, gradients.getFirst());
    }

    private void run(Taps[] taps, Buffer from, int oldLength, Buffer to) {
        long width = (long) inner * Float.BYTES;
        var part = new Part(taps, from.address(), oldLength, to.address(), width);
        List<Stretch> stretches = Stretch.of(to, inner);
        team.run(stretches.size(), task -> {
            Stretch stretch = stretches.get(task);
            for (int row = (int) (stretch.start() / width); row < stretch.end() / width; row++) {
                BLEND.run(part, row / taps.length, row % taps.length);
            }
        });
    }

    /** Padded with zero weights to a multiple of four. */
    private Taps taps(int length, IntToDoubleFunction weight) {
        int[] used = IntStream.range(0, length)
                .filter(i -> weight.applyAsDouble(i) != 0)
                .toArray();
        int count = Math.max(Math.ceilDiv(used.length, 4), 1) * 4;
        var taps = new Taps(new long[count], new float[count]);
        for (int i = 0; i < used.length; i++) {
            Arrays.fill(taps.offsets, i, count, (long) used[i] * inner * Float.BYTES);
            taps.weights[i] = (float) weight.applyAsDouble(used[i]);
        }
        return taps;
    }

    /** The old positions in one new one. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Taps(long[] offsets, float[] weights) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Part(Taps[] taps, long from, int oldLength, long to, long width) {
        void blend(int outer, int position) {
            long source = from + (long) outer * oldLength * width;
            long target = to + ((long) outer * taps.length + position) * width;
            long[] offsets = taps[position].offsets;
            float[] weights = taps[position].weights;
            for (int tap = 0; tap != offsets.length; tap += 4) {
                long a = source + offsets[tap];
                long b = source + offsets[tap + 1];
                long c = source + offsets[tap + 2];
                long d = source + offsets[tap + 3];
                FloatVector ofA = all(weights[tap]);
                FloatVector ofB = all(weights[tap + 1]);
                FloatVector ofC = all(weights[tap + 2]);
                FloatVector ofD = all(weights[tap + 3]);
                for (long at = 0; at != width; at += BYTES) {
                    FloatVector sum = load(a + at)
                            .fma(
                                    ofA,
                                    load(b + at)
                                            .fma(
                                                    ofB,
                                                    load(c + at)
                                                            .fma(
                                                                    ofC,
                                                                    load(d + at).mul(ofD))));
                    if (tap == 0) {
                        store(target + at, sum);
                    } else {
                        store(target + at, sum.add(load(target + at)));
                    }
                }
            }
        }
    }
}
