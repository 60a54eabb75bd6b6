package io.bifocal.runtime.cpu;

import static io.bifocal.runtime.cpu.Lanes.LANES;
import static io.bifocal.runtime.cpu.Lanes.all;
import static io.bifocal.runtime.cpu.Lanes.load;
import static io.bifocal.runtime.cpu.Lanes.sigmoid;
import static io.bifocal.runtime.cpu.Lanes.store;
import static io.bifocal.runtime.cpu.Lanes.tail;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import io.bifocal.graph.Norm;
import io.bifocal.graph.Tensor;
import io.bifocal.runtime.kernel.Buffer;
import io.bifocal.runtime.kernel.Kernel;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;

/** Batch norm in training with the SiLU after it, so that the map between the two is never stored. */
record VectorBatchNorm(Team team, Norm.BatchNorm op, List<Tensor> operands) implements Kernel {
    private static final Loop<Part> MEASURE = new Loop<>(Part::measure);
    private static final Loop<Part> ACTIVATE = new Loop<>(Part::activate);
    private static final Loop<Part> THROUGH_SILU = new Loop<>(Part::throughSilu);
    private static final Loop<Part> THROUGH_NORM = new Loop<>(Part::throughNorm);

    /** A loop runs over whole rows that hold at least this many floats, with each channel's numbers repeated. */
    private static final int PERIOD = 512;

    private static final int SAMPLED_ROWS = 16;

    /** Each channel's mean, and one over its standard deviation. */
    @Override
    public long savedFloats() {
        return 2L * channels();
    }

    @Override
    public void forward(List<Buffer> in, Buffer saved, Buffer y) {
        int channels = channels();
        long rows = y.size() / channels;
        // Sums about a guess at the mean give the variance in one pass, without cancelling.
        float[] guess = repeated(channel -> {
            double sum = 0;
            for (long i = 0; i < SAMPLED_ROWS; i++) {
                sum += at(in.getFirst(), (2 * i + 1) * rows / (2 * SAMPLED_ROWS) * channels + channel);
            }
            return sum / SAMPLED_ROWS;
        });
        double[][] sums = run(MEASURE, in.getFirst(), y, y, guess, guess, guess, guess);
        for (int c = 0; c < channels; c++) {
            double offset = sums[0][c] / rows;
            double variance = Math.max(sums[1][c] / rows - offset * offset, 0);
            saved.memory().setAtIndex(JAVA_FLOAT, c, (float) (guess[c] + offset));
            saved.memory().setAtIndex(JAVA_FLOAT, channels + c, (float) (1 / Math.sqrt(variance + op.epsilon())));
            approach(in.get(3), c, guess[c] + offset);
            approach(in.get(4), c, variance * rows / Math.max(rows - 1, 1));
        }
        float[] shift = repeated(c -> at(in.get(2), c));
        run(ACTIVATE, in.getFirst(), y, y, mean(saved), gain(in, saved), shift, shift);
    }

    @Override
    public void backward(List<Buffer> in, Buffer saved, Buffer dy, List<Buffer> gradients) {
        int channels = channels();
        long rows = dy.size() / channels;
        Buffer dx = gradients.getFirst();
        float[] mean = mean(saved);
        float[] gain = gain(in, saved);
        float[] shift = repeated(c -> at(in.get(2), c));
        double[][] sums = run(THROUGH_SILU, in.getFirst(), dy, dx, mean, gain, shift, shift);
        double[] dShift = sums[0];
        double[] dScale = IntStream.range(0, channels)
                .mapToDouble(c -> sums[1][c] * at(saved, channels + c))
                .toArray();
        Stretch.write(dScale, gradients.get(1));
        Stretch.write(dShift, gradients.get(2));
        float[] offset = repeated(c -> -dShift[c] / rows);
        float[] slope = repeated(c -> -dScale[c] * at(saved, channels + c) / rows);
        run(THROUGH_NORM, in.getFirst(), dy, dx, mean, gain, offset, slope);
    }

    /** Returns the loop's two sums for each channel. */
    private double[][] run(Loop<Part> loop, Buffer x, Buffer dy, Buffer result, float[]... numbers) {
        int period = numbers[0].length;
        List<Part> parts = team.map(Stretch.of(x, channels()), stretch -> {
            var part = new Part(
                    x.address() + stretch.start(),
                    dy.address() + stretch.start(),
                    result.address() + stretch.start(),
                    numbers[0],
                    numbers[1],
                    numbers[2],
                    numbers[3],
                    new float[period],
                    new float[period]);
            int floats = Math.toIntExact((stretch.end() - stretch.start()) / Float.BYTES);
            for (int first = 0; first < floats; first += period) {
                loop.run(part, first, Math.min(period, floats - first));
            }
            return part;
        });
        return new double[][] {
            Stretch.total(parts.stream().map(Part::sums), channels()),
            Stretch.total(parts.stream().map(Part::products), channels())
        };
    }

    private float[] mean(Buffer saved) {
        return repeated(c -> at(saved, c));
    }

    private float[] gain(List<Buffer> in, Buffer saved) {
        return repeated(c -> at(in.get(1), c) * at(saved, channels() + c));
    }

    private float[] repeated(IntToDoubleFunction ofChannel) {
        int channels = channels();
        var values = new float[Math.ceilDiv(PERIOD, channels) * channels];
        for (int i = 0; i < values.length; i++) {
            values[i] = i < channels ? (float) ofChannel.applyAsDouble(i) : values[i - channels];
        }
        return values;
    }

    private void approach(Buffer running, int channel, double value) {
        double old = at(running, channel);
        running.memory().setAtIndex(JAVA_FLOAT, channel, (float) (old + op.momentum() * (value - old)));
    }

    private int channels() {
        return operands.getFirst().channels();
    }

    private static double at(Buffer buffer, long index) {
        return buffer.memory().getAtIndex(JAVA_FLOAT, index);
    }

    /** Each loop takes the first float and how many follow. The norm's result is z = (x − mean)·gain + shift. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Part(
            long x,
            long dy,
            long result,
            float[] mean,
            float[] gain,
            float[] shift,
            float[] slope,
            float[] sums,
            float[] products) {
        void measure(int first, int count) {
            long start = (long) first * Float.BYTES;
            for (int i = 0; i < count; i += LANES) {
                FloatVector centred = load(x + start + (long) i * Float.BYTES).sub(load(mean, i));
                centred.add(load(sums, i)).intoArray(sums, i);
                centred.fma(centred, load(products, i)).intoArray(products, i);
            }
        }

        void activate(int first, int count) {
            for (int i = 0; i < count; i += LANES) {
                long at = ((long) first + i) * Float.BYTES;
                FloatVector z = load(x + at).sub(load(mean, i)).fma(load(gain, i), load(shift, i));
                store(result + at, z.mul(sigmoid(z, tail(z))));
            }
        }

        /** Leaves dz in the result. SiLU's slope is σ·(1 + z·(1 − σ)). */
        void throughSilu(int first, int count) {
            for (int i = 0; i < count; i += LANES) {
                long at = ((long) first + i) * Float.BYTES;
                FloatVector centred = load(x + at).sub(load(mean, i));
                FloatVector z = centred.fma(load(gain, i), load(shift, i));
                FloatVector s = sigmoid(z, tail(z));
                FloatVector dz = z.mul(s).fma(all(1).sub(s), s).mul(load(dy + at));
                store(result + at, dz);
                dz.add(load(sums, i)).intoArray(sums, i);
                dz.fma(centred, load(products, i)).intoArray(products, i);
            }
        }

        /** Here the shift and the slope are what the batch's mean and variance add to dz. */
        void throughNorm(int first, int count) {
            for (int i = 0; i < count; i += LANES) {
                long at = ((long) first + i) * Float.BYTES;
                FloatVector added = load(x + at).sub(load(mean, i)).fma(load(slope, i), load(shift, i));
                store(result + at, load(result + at).add(added).mul(load(gain, i)));
            }
        }
    }
}
