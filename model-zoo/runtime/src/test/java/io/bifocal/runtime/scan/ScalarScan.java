package io.bifocal.runtime.scan;

import java.util.List;
import java.util.stream.IntStream;

/** The scan as its equations read, in double precision: the oracle for every kernel. Operands are in their order. */
public final class ScalarScan {
    private final ScanSize size;
    private final double[] u;
    private final double[] selection;
    private final double[] stepWeight;
    private final double[] stepBias;
    private final double[] logDecay;
    private final double[] skip;

    public ScalarScan(ScanSize size, List<double[]> operands) {
        this.size = size;
        u = operands.get(0);
        selection = operands.get(1);
        stepWeight = operands.get(2);
        stepBias = operands.get(3);
        logDecay = operands.get(4);
        skip = operands.get(5);
    }

    public double[] forward() {
        var y = new double[u.length];
        for (Sequence s : sequences()) {
            double[][] h = s.states();
            for (int t = 0; t < size.tokens(); t++) {
                y[s.token(t)] += skip[s.row] * u[s.token(t)];
                for (int n = 0; n < size.states(); n++) {
                    y[s.token(t)] += selection[s.c(t) + n] * h[t + 1][n];
                }
            }
        }
        return y;
    }

    /** The gradient of Σ dy·y for each operand. */
    public List<double[]> backward(double[] dy) {
        var du = new double[u.length];
        var dSelection = new double[selection.length];
        var dStepWeight = new double[stepWeight.length];
        var dStepBias = new double[stepBias.length];
        var dLogDecay = new double[logDecay.length];
        var dSkip = new double[skip.length];
        for (Sequence s : sequences()) {
            double[][] h = s.states();
            var dh = new double[size.states()];
            for (int t = size.tokens() - 1; t >= 0; t--) {
                int at = s.token(t);
                double step = s.step(t);
                double dStep = 0;
                du[at] += skip[s.row] * dy[at];
                dSkip[s.row] += u[at] * dy[at];
                for (int n = 0; n < size.states(); n++) {
                    double decay = Math.exp(step * s.rate(n));
                    dSelection[s.c(t) + n] += dy[at] * h[t + 1][n];
                    dh[n] += dy[at] * selection[s.c(t) + n];
                    dSelection[s.b(t) + n] += dh[n] * step * u[at];
                    du[at] += dh[n] * step * selection[s.b(t) + n];
                    dStep += dh[n] * (selection[s.b(t) + n] * u[at] + s.rate(n) * decay * h[t][n]);
                    dLogDecay[s.row * size.states() + n] += dh[n] * step * s.rate(n) * decay * h[t][n];
                    dh[n] *= decay;
                }
                double dRaw = dStep * -Math.expm1(-step);
                dStepBias[s.row] += dRaw;
                for (int r = 0; r < size.rank(); r++) {
                    dStepWeight[s.row * size.rank() + r] += dRaw * selection[s.delta(t) + r];
                    dSelection[s.delta(t) + r] += dRaw * stepWeight[s.row * size.rank() + r];
                }
            }
        }
        return List.of(du, dSelection, dStepWeight, dStepBias, dLogDecay, dSkip);
    }

    private List<Sequence> sequences() {
        int rows = size.slots() * size.channels();
        return IntStream.range(0, size.batch() * rows)
                .mapToObj(i -> new Sequence(i / rows, i % rows))
                .toList();
    }

    /** One channel of one image in one slot. The methods with a token give indices into the operands. */
    private final class Sequence {
        final int image;
        final int row;

        Sequence(int image, int row) {
            this.image = image;
            this.row = row;
        }

        /** Before each token, and after the last. */
        double[][] states() {
            var h = new double[size.tokens() + 1][size.states()];
            for (int t = 0; t < size.tokens(); t++) {
                double step = step(t);
                for (int n = 0; n < size.states(); n++) {
                    h[t + 1][n] = Math.exp(step * rate(n)) * h[t][n] + step * selection[b(t) + n] * u[token(t)];
                }
            }
            return h;
        }

        double step(int t) {
            double raw = stepBias[row];
            for (int r = 0; r < size.rank(); r++) {
                raw += stepWeight[row * size.rank() + r] * selection[delta(t) + r];
            }
            return Math.max(raw, 0) + Math.log1p(Math.exp(-Math.abs(raw)));
        }

        double rate(int n) {
            return -Math.exp(logDecay[row * size.states() + n]);
        }

        int token(int t) {
            return pixel(t) * size.channels() + row % size.channels();
        }

        int delta(int t) {
            return (pixel(t) * size.slots() + row / size.channels()) * size.selection();
        }

        int b(int t) {
            return delta(t) + size.rank();
        }

        int c(int t) {
            return b(t) + size.states();
        }

        private int pixel(int t) {
            return image * size.tokens() + size.orders()[row / size.channels()][t];
        }
    }
}
