package io.bifocal.runtime.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bifocal.runtime.cpu.Pool;
import io.bifocal.runtime.cpu.VectorScan;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class VectorScanTest {
    @Property(tries = 60, seed = "1")
    void matchesTheOracleAtAnySize(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 3) int batch,
            @ForAll @IntRange(min = 1, max = 100) int tokens,
            @ForAll @IntRange(min = 1, max = 50) int channels,
            @ForAll @IntRange(min = 1, max = 4) int slots,
            @ForAll @IntRange(min = 1, max = 5) int rank,
            @ForAll @IntRange(min = 1, max = 17) int states,
            @ForAll @IntRange(min = 1, max = 9) int threads) {
        ScanCase.random(seed, batch, tokens, channels, slots, rank, states, -1)
                .assertMatchesTheOracle(new VectorScan(new Pool(threads)), 2e-5);
    }

    @Example
    void aLongMemoryDoesNotDrift() {
        ScanCase.random(2, 1, 25_600, 8, 1, 1, 2, -8).assertMatchesTheOracle(new VectorScan(new Pool(2)), 5e-5);
    }

    @Example
    void hugeStepsDoNotOverflow() {
        ScanCase test = ScanCase.random(3, 1, 40, 8, 2, 1, 4, 200);

        assertThat(test.run(new VectorScan(new Pool(2)))).allSatisfy(result -> {
            for (float value : result) {
                assertThat(value).isFinite();
            }
        });
    }

    @Example
    void repeatsToTheBitWhileTheJitWarmsUp() {
        ScanCase test = ScanCase.random(4, 2, 300, 40, 4, 3, 16, -2);
        var kernel = new VectorScan(new Pool(8));
        List<float[]> first = test.run(kernel);

        for (int run = 0; run < 20; run++) {
            assertThat(test.run(kernel)).containsExactlyElementsOf(first);
        }
    }

    @Example
    void theOraclesGradientsAreItsSlopes() {
        ScanCase test = ScanCase.random(5, 2, 7, 3, 2, 2, 3, 0);
        var oracle = new ScalarScan(test.size(), test.operands());
        List<double[]> gradients = oracle.backward(test.dy());

        for (int operand = 0; operand < gradients.size(); operand++) {
            double[] values = test.operands().get(operand);
            for (int i = 0; i < values.length; i++) {
                values[i] += 1e-5;
                double above = dot(oracle.forward(), test.dy());
                values[i] -= 2e-5;
                double below = dot(oracle.forward(), test.dy());
                values[i] += 1e-5;
                assertThat(gradients.get(operand)[i]).isCloseTo((above - below) / 2e-5, within(1e-7));
            }
        }
    }

    private static double dot(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
    }
}
