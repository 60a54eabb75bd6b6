package io.bifocal.cli.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Names one process for good, which a pid does not: the kernel gives pids out again.
 *
 * @param birth the boot and the clock tick at which it started. Java's start instant moves when the clock is set.
 */
record ProcessId(long pid, String birth) {

    static ProcessId of(ProcessHandle process) {
        return new ProcessId(process.pid(), birthOf(process.pid()).orElse("ended"));
    }

    /** The process, unless it has ended. */
    Optional<ProcessHandle> find() {
        return birthOf(pid).filter(birth::equals).flatMap(_ -> ProcessHandle.of(pid));
    }

    private static Optional<String> birthOf(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), ISO_8859_1);
            // proc_pid_stat(5): after the name in brackets come field 3, the state, and in time field 22, the start.
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            String boot =
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
            return fields[0].equals("Z") ? Optional.empty() : Optional.of(boot + "/" + fields[19]);
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
