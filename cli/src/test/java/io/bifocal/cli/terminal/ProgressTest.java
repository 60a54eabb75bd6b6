package io.bifocal.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bifocal.cli.terminal.Progress.Bar;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @Test
    void aLogGetsOnePlainLineForEachTenth() {
        Progress progress = progress(false);
        for (int step = 0; step <= 1000; step++) {
            progress.show(List.of(new Bar("train", step, 1000, "")));
        }

        assertThat(printed.toString(UTF_8).lines())
                .hasSize(11)
                .startsWith("train  0/1,000")
                .endsWith("train  1,000/1,000");
    }

    @Test
    void aTerminalGetsBarsThatAreErasedAtTheEnd() {
        try (Progress progress = progress(true)) {
            progress.show(List.of(new Bar("train", 1, 2, ""), new Bar("two\nlines", 0, 0, "")));
        }

        assertThat(printed.toString(UTF_8))
                .contains("█".repeat(12) + "░".repeat(12) + " 1/2", "two lines")
                .endsWith("\u001b[2F\u001b[J");
    }

    @Test
    void aNameCannotDriveTheTerminal() {
        progress(false).line("name\u001b[2J\r");

        assertThat(printed.toString(UTF_8)).isEqualTo("name?[2J?\n");
    }

    private Progress progress(boolean terminal) {
        return new Progress(new PrintStream(printed, true, UTF_8), terminal);
    }
}
