package io.bifocal.runtime.cpu;

import static io.bifocal.runtime.cpu.Lanes.BYTES;
import static io.bifocal.runtime.cpu.Lanes.all;
import static io.bifocal.runtime.cpu.Lanes.get;
import static io.bifocal.runtime.cpu.Lanes.load;
import static io.bifocal.runtime.cpu.Lanes.set;
import static io.bifocal.runtime.cpu.Lanes.store;
import static io.bifocal.runtime.cpu.Lanes.sum;

import io.bifocal.graph.Norm;
import io.bifocal.graph.Shape;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.kernel.Buffer;
import io.bifocal.runtime.kernel.Kernel;
import java.util.List;
import jdk.incubator.vector.FloatVector;

/** Layer norm. libtorch's spends most of a narrow row on setting up its sums. */
record VectorLayerNorm(Team team, Norm.LayerNorm op, List<Tensor> operands) implements Kernel {
    private static final Loop<Part> FORWARD = new Loop<>(Part::forward);
    private static final Loop<Part> BACKWARD = new Loop<>(Part::backward);

    /** Rows in one call of a loop. A short call lets the JIT swap in its compiled code early. */
    private static final int ROWS = 16;

    /** Each row's mean, and one over its standard deviation. */
    @Override
    public long savedFloats() {
        Shape shape = operands.getFirst().shape();
        return 2 * shape.slice(1, shape.rank() - 1).size();
    }

    @Override
    public void forward(List<Buffer> in, Buffer saved, Buffer y) {
        run(FORWARD, in, saved, y, y);
    }

    @Override
    public void backward(List<Buffer> in, Buffer saved, Buffer dy, List<Buffer> gradients) {
        List<Part> parts = run(BACKWARD, in, saved, dy, gradients.getFirst());
        int channels = operands.getFirst().channels();
        Stretch.write(Stretch.total(parts.stream().map(part -> part.dScale), channels), gradients.get(1));
        Stretch.write(Stretch.total(parts.stream().map(part -> part.dShift), channels), gradients.get(2));
    }

    private List<Part> run(Loop<Part> loop, List<Buffer> in, Buffer saved, Buffer dy, Buffer result) {
        int channels = operands.getFirst().channels();
        return team.map(Stretch.of(result, channels), stretch -> {
            var part = new Part(in, saved, dy, result, channels, (float) op.epsilon());
            int end = Math.toIntExact(stretch.end() / part.width);
            for (int row = Math.toIntExact(stretch.start() / part.width); row < end; row += ROWS) {
                loop.run(part, row, Math.min(row + ROWS, end));
            }
            return part;
        });
    }

    /** The loops over a row end on {@code !=}, so that the JIT adds no set-up for unrolling them. */
    private static final class Part {
        final float[] dScale;
        final float[] dShift;
        final long width;
        private final long x;
        private final long scale;
        private final long shift;
        private final long saved;
        private final long dy;
        private final long result;
        private final float share;
        private final float epsilon;

        Part(List<Buffer> in, Buffer saved, Buffer dy, Buffer result, int channels, float epsilon) {
            x = in.get(0).address();
            scale = in.get(1).address();
            shift = in.get(2).address();
            this.saved = saved.address();
            this.dy = dy.address();
            this.result = result.address();
            this.epsilon = epsilon;
            width = (long) channels * Float.BYTES;
            share = 1f / channels;
            dScale = new float[channels];
            dShift = new float[channels];
        }

        void forward(int first, int end) {
            for (long row = first; row != end; row++) {
                long from = x + row * width;
                long to = result + row * width;
                FloatVector total = all(0);
                for (long at = 0; at != width; at += BYTES) {
                    total = total.add(load(from + at));
                }
                FloatVector mean = sum(total).mul(share);
                FloatVector squares = all(0);
                for (long at = 0; at != width; at += BYTES) {
                    FloatVector centred = load(from + at).sub(mean);
                    squares = centred.fma(centred, squares);
                }
                float gain = 1 / (float) Math.sqrt(sum(squares).lane(0) * share + epsilon);
                set(saved + row * 2 * Float.BYTES, mean.lane(0));
                set(saved + (row * 2 + 1) * Float.BYTES, gain);
                for (long at = 0; at != width; at += BYTES) {
                    store(to + at, load(from + at).sub(mean).mul(gain).fma(load(scale + at), load(shift + at)));
                }
            }
        }

        void backward(int first, int end) {
            for (long row = first; row != end; row++) {
                long start = row * width;
                FloatVector mean = all(get(saved + row * 2 * Float.BYTES));
                FloatVector gain = all(get(saved + (row * 2 + 1) * Float.BYTES));
                FloatVector plain = all(0);
                FloatVector weighted = all(0);
                for (long at = 0; at != width; at += BYTES) {
                    int channel = (int) (at >> 2);
                    FloatVector normal = load(x + start + at).sub(mean).mul(gain);
                    FloatVector g = load(dy + start + at);
                    g.add(load(dShift, channel)).intoArray(dShift, channel);
                    g.fma(normal, load(dScale, channel)).intoArray(dScale, channel);
                    FloatVector dNormal = g.mul(load(scale + at));
                    plain = plain.add(dNormal);
                    weighted = dNormal.fma(normal, weighted);
                }
                FloatVector offset = sum(plain).mul(-share);
                FloatVector slope = sum(weighted).mul(-share).mul(gain);
                for (long at = 0; at != width; at += BYTES) {
                    FloatVector dNormal = load(dy + start + at).fma(load(scale + at), offset);
                    store(
                            result + start + at,
                            load(x + start + at).sub(mean).fma(slope, dNormal).mul(gain));
                }
            }
        }
    }
}
