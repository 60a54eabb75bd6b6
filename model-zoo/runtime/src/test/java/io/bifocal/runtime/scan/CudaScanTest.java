package io.bifocal.runtime.scan;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bifocal.data.BadInputException;
import io.bifocal.runtime.cuda.Context;
import io.bifocal.runtime.cuda.CudaScan;
import io.bifocal.runtime.cuda.HostLauncher;
import io.bifocal.runtime.cuda.Workspace;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The GPU's scan, run on the host. Its scratch memory starts as NaN. */
class CudaScanTest implements Workspace {
    private static HostLauncher launcher;

    private final Arena arena = Arena.ofConfined();
    private final CudaScan kernel = new CudaScan(new Context(launcher, this), false);

    @BeforeAll
    static void startLauncher(@TempDir Path folder) {
        launcher = new HostLauncher(folder);
    }

    @AfterEach
    void freeMemory() {
        arena.close();
    }

    @Override
    public long scratch(long bytes) {
        return arena.allocate(bytes, 16).fill((byte) -1).address();
    }

    @Override
    public long constant(int[] values) {
        return arena.allocate(4L * values.length, 16)
                .copyFrom(arena.allocateFrom(JAVA_INT, values))
                .address();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "one token,                     1, 1,    1,   1, 1,   1",
        "one whole tile,                2, 16,   32,  1, 1,   1",
        "ragged tiles and warps,        3, 37,   41,  4, 3,   17",
        "two blocks of channels,        2, 50,   150, 2, 6,   1",
        "a rank that narrows the block, 1, 20,   130, 1, 128, 16",
        "several warps of chunks,       1, 300,  5,   2, 1,   1",
        "several tiles in a chunk,      33, 1100, 3,  4, 1,   1",
    })
    void matchesTheOracle(String name, int batch, int tokens, int channels, int slots, int rank, int states) {
        ScanCase.random(1, batch, tokens, channels, slots, rank, states, -2).assertMatchesTheOracle(kernel, 2e-5);
    }

    @Test
    void aLongMemoryDoesNotDrift() {
        ScanCase.random(2, 1, 25_600, 8, 1, 1, 1, -8).assertMatchesTheOracle(kernel, 2e-5);
    }

    @Test
    void hugeStepsDoNotOverflow() {
        assertThat(ScanCase.random(3, 1, 40, 8, 2, 1, 1, 200).run(kernel)).allSatisfy(result -> {
            for (float value : result) {
                assertThat(value).isFinite();
            }
        });
    }

    @Test
    void aSelectionBeyondSharedMemoryIsRefused() {
        assertThatThrownBy(() -> kernel.savedFloats(new ScanSize(1, 8, 1, 166, new int[1][1])))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("at most 332, not 333");
    }
}
