package io.bifocal.cli.terminal;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Progress: bars redrawn in place on a terminal, and elsewhere a plain line for each tenth of the work. */
public final class Progress implements AutoCloseable {
    private static final int WIDTH = 24;
    private static final String CSI = "\u001b[";

    private final PrintStream out;
    private final boolean terminal;
    private final Map<String, Long> tenthsPrinted = new HashMap<>();
    private int linesDrawn;

    /** Work under way. A total of zero means that its size is not known. */
    public record Bar(String label, long done, long total, String note) {
        private long parts(int whole) {
            return total == 0 ? -1 : Math.min(done, total) * whole / total;
        }

        private String text(String picture) {
            String amount = total == 0 ? "" : picture + Text.count(done) + "/" + Text.count(total) + "  ";
            return Text.printable(label + "  " + amount + note)
                    .replace('\n', ' ')
                    .stripTrailing();
        }
    }

    public Progress(PrintStream out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    public static Progress onStandardError() {
        return new Progress(System.err, isTerminal());
    }

    /** Prints a line that stays. */
    public void line(String text) {
        erase();
        out.println(Text.printable(text));
    }

    /** Replaces the bars on show. */
    public void show(List<Bar> bars) {
        erase();
        for (Bar bar : bars) {
            if (terminal) {
                int filled = (int) Math.max(0, bar.parts(WIDTH));
                String picture = "█".repeat(filled) + "░".repeat(WIDTH - filled) + " ";
                // Wrapping is off for this line, since a wrapped one would spoil the count of lines to erase.
                out.println(CSI + "?7l" + bar.text(picture) + CSI + "?7h");
                linesDrawn++;
            } else if (!Objects.equals(tenthsPrinted.put(bar.label(), bar.parts(10)), bar.parts(10))) {
                out.println(bar.text(""));
            }
        }
    }

    @Override
    public void close() {
        erase();
    }

    private void erase() {
        if (linesDrawn > 0) {
            out.print(CSI + linesDrawn + "F" + CSI + "J");
            out.flush();
            linesDrawn = 0;
        }
    }

    /** Java's Console speaks only of standard input and output. */
    private static boolean isTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.matches("/dev/(pts/|tty).*") && !"dumb".equals(System.getenv("TERM"));
        } catch (IOException e) {
            return false;
        }
    }
}
